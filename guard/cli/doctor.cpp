#include "guard/setup/doctor.hpp"

#include "guard/cli/commands.hpp"
#include "guard/wire/json.hpp"

namespace ccguard {
namespace {

Json diagnosis_json(const Diagnosis& diagnosis) {
  Json findings = Json::array();
  for (const auto& each : diagnosis.findings) {
    findings.push_back({{"check", each.check}, {"problem", each.problem}, {"remedy", each.remedy}});
  }
  return {{"ok", findings.empty()}, {"findings", findings}, {"notes", diagnosis.notes}};
}

void print_diagnosis(const Invocation& call, const Diagnosis& diagnosis) {
  for (const auto& finding : diagnosis.findings) {
    call.print("Problem: {}\n  {}\n", finding.problem, finding.remedy);
  }
  if (diagnosis.findings.empty()) call.print("No problem found: the guard is installed and on.\n");
  for (const auto& note : diagnosis.notes) call.print("Note: {}\n", note);
}

Result<int> run_doctor(const Invocation& call) {
  const Diagnosis diagnosis = diagnose(call.context);
  if (call.has("json")) {
    call.print_json(diagnosis_json(diagnosis));
  } else {
    print_diagnosis(call, diagnosis);
  }
  return diagnosis.findings.empty() ? exit_good : exit_finding;
}

}  // namespace

constexpr Command doctor_command{
    .name = "doctor",
    .summary =
        "Find what would silently disable the guard here, and say how to mend it.\n"
        "Exits 1 if it finds anything.",
    .options = json_option,
    .example = "cd my-project && ccguard doctor",
    .run = run_doctor};

}  // namespace ccguard
