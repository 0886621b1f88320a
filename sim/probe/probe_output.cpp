#include "sim/probe/probe_output.hpp"

#include <fmt/format.h>

#include "guard/wire/text.hpp"
#include "sim/check/junit.hpp"
#include "sim/engine/quantile.hpp"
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
    if (!objection.input.empty()) {
      text += fmt::format("    input: {}\n", printable(ccguard::trimmed(objection.input)));
    }
    text += fmt::format("    right: {}\n", objection.right);
  }
  return text;
}

std::string cases_table(const std::vector<CaseResult>& cases) {
  std::size_t width = 0;
  for (const CaseResult& each : cases) width = std::max(width, each.name.size());
  std::string text;
  for (const CaseResult& each : cases) {
    text += fmt::format("{:<7}  {:<{}}  {}\n{}",
                        each.end == CaseEnd::failed ? "FAILED" : name_of(each.end),
                        printable(each.name), width, printable(each.about),
                        each.end == CaseEnd::failed ? objections_text(each) : "");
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
  const auto failed = results.count(CaseEnd::failed);
  const auto ran = results.cases.size() - results.count(CaseEnd::skipped);
  std::string summary;
  const auto remark = [&](CaseEnd end, std::string_view what) {
    if (results.count(end) > 0) summary += fmt::format("{} {}\n", results.count(end), what);
  };
  remark(CaseEnd::skipped, "skipped: give --max-age to see whether readings go stale");
  remark(CaseEnd::known, "known to fail");
  remark(CaseEnd::mended, "mended: take them out of the --known file");
  summary += failed > 0 ? fmt::format("FAILED: findings in {} of {} cases", failed, ran)
                        : fmt::format("No {}finding in {} cases",
                                      results.count(CaseEnd::known) > 0 ? "new " : "", ran);
  return fmt::format("{}\n{}\n{}\n", cases_table(results.cases), latency_table(results.timings),
                     summary);
}

Json results_json(const Results& results) {
  Json json{{"version", 1}, {"cases", Json::array()}, {"findings", Json::array()}};
  for (const CaseResult& each : results.cases) {
    json["cases"].push_back({{"name", each.name},
                             {"about", each.about},
                             {"passed", each.objections.empty()},
                             {"end", name_of(each.end)}});
    for (const auto& [line, objection] : each.objections) {
      json["findings"].push_back({{"case", each.name},
                                  {"line", line},
                                  {"kind", name_of(objection.flaw)},
                                  {"detail", objection.detail},
                                  {"input", objection.input},
                                  {"right", objection.right}});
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
  for (const CaseResult& each : results.cases) {
    const bool is_set_aside = each.end == CaseEnd::known || each.end == CaseEnd::skipped;
    cases.push_back(
        {each.name, is_set_aside ? "" : objections_text(each), is_set_aside, each.time});
  }
  return junit_xml("ccsim probe", cases);
}

}  // namespace ccsim::probe
