#include "sim/probe/probe_output.hpp"

#include <fmt/format.h>

#include "guard/wire/text.hpp"
#include "sim/analysis/quantile.hpp"
#include "sim/check/junit.hpp"
#include "sim/world/schema.hpp"

namespace ccsim::probe {
namespace {

using ccguard::Json;
using ccguard::printable;

/// To the microsecond. Null if no run was timed.
Json milliseconds_at(const Timing& timing, double share) {
  if (timing.runs.empty()) return nullptr;
  return static_cast<double>(quantile(timing.runs, share) / 1us) / 1000;
}

std::string objections_text(const CaseResult& result) {
  std::string text;
  for (const auto& [line, objection] : result.objections) {
    text += fmt::format("  script[{}]: {}: {}\n", line, name_of(objection.flaw), objection.detail);
  }
  return text;
}

std::string cases_table(const std::vector<CaseResult>& cases) {
  std::size_t width = 0;
  for (const CaseResult& each : cases) width = std::max(width, each.name.size());
  std::string text;
  for (const CaseResult& each : cases) {
    text += fmt::format("{:<6}  {:<{}}  {}\n{}", each.objections.empty() ? "ok" : "FAILED",
                        printable(each.name), width, printable(each.about), objections_text(each));
  }
  return text;
}

std::string latency_table(const std::vector<Timing>& timings) {
  constexpr std::string_view row = "{:<8}{:>6}{:>10}{:>10}\n";
  std::string text = fmt::format(row, "latency", "runs", "p50 ms", "p99 ms");
  for (const Timing& timing : timings) {
    const auto cell = [&](double share) {
      const Json time = milliseconds_at(timing, share);
      return time.is_null() ? "-" : fmt::format("{:.2f}", time.get<double>());
    };
    text += fmt::format(row, timing.path, timing.runs.size(), cell(0.5), cell(0.99));
  }
  return text;
}

}  // namespace

std::string results_text(const Results& results) {
  const auto failed = results.failed_cases();
  const auto summary =
      failed == 0 ? fmt::format("No finding in {} cases", results.cases.size())
                  : fmt::format("FAILED: findings in {} of {} cases", failed, results.cases.size());
  return fmt::format("{}\n{}\n{}\n", cases_table(results.cases), latency_table(results.timings),
                     summary);
}

Json results_json(const Results& results) {
  Json json{{"version", 1}, {"cases", Json::array()}, {"findings", Json::array()}};
  for (const CaseResult& each : results.cases) {
    json["cases"].push_back(
        {{"name", each.name}, {"about", each.about}, {"passed", each.objections.empty()}});
    for (const auto& [line, objection] : each.objections) {
      json["findings"].push_back({{"case", each.name},
                                  {"line", line},
                                  {"kind", name_of(objection.flaw)},
                                  {"detail", objection.detail}});
    }
  }
  for (const Timing& timing : results.timings) {
    json["latency"][timing.path] = {{"runs", timing.runs.size()},
                                    {"p50_ms", milliseconds_at(timing, 0.5)},
                                    {"p99_ms", milliseconds_at(timing, 0.99)}};
  }
  return json;
}

std::string results_junit(const Results& results) {
  std::vector<TestCase> cases;
  cases.reserve(results.cases.size());
  for (const CaseResult& each : results.cases) cases.push_back({each.name, objections_text(each)});
  return junit_xml("ccsim probe", cases);
}

}  // namespace ccsim::probe
