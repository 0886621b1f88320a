#include "sim/check/report.hpp"

#include <set>

#include "guard/wire/text.hpp"
#include "sim/check/junit.hpp"
#include "sim/world/guard_plan_format.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

using ccguard::failure;
using ccguard::Json;
using ccguard::printable;
using ccguard::Result;

constexpr auto excuse_names = names_of(Excuse{});

std::string hash_text(const Totals& totals) {
  return fmt::format("{:016x}", totals.trace_hash);
}

std::string origin_of(const Finding& finding) {
  return finding.scenario.empty() ? fmt::format("seed {}", finding.seed)
                                  : printable(finding.scenario);
}

std::string finding_text(const Finding& finding) {
  return fmt::format("{}: {}: {}\n  {}\n", origin_of(finding), printable(finding.invariant),
                     printable(finding.detail), printable(finding.repro));
}

Report read_report(const Json& json) {
  Report report{.level = json.at("level"),
                .design = json.at("design"),
                .first_seed = json.at("first_seed"),
                .planned_seeds = json.at("planned_seeds"),
                .shard = {json.at("shard").at(0), json.at("shard").at(1)},
                .config = json.at("config")};
  Totals& totals = report.totals;
  for (const auto& [name, count] : total_counts) totals.*count = json.at(name);
  totals.trace_hash = std::stoull(json.at("trace_hash").get<std::string>(), nullptr, 16);
  json.at("scenarios").get_to(totals.scenarios);
  for (const auto& [name, figures] : json.at("files").items()) {
    totals.file_figures[name] = {figures.at("past_threshold"), figures.at("blocked_seconds")};
  }
  for (std::size_t i = 0; i < probe_names.size(); ++i) {
    totals.probes.counts.at(i) = json.at("probes").at(probe_names.at(i));
  }
  for (std::size_t i = 0; i < excuse_names.size(); ++i) {
    totals.excuses.at(i) = json.at("excuses").at(excuse_names.at(i));
  }
  for (const auto& [name, time] : ccguard::member(json, "microseconds").items()) {
    totals.times[name] = std::chrono::microseconds{time.get<std::int64_t>()};
  }
  for (const Json& each : json.at("violations")) {
    totals.findings.push_back({each.at("invariant"), each.at("seed"), each.at("scenario"),
                               each.at("detail"), each.at("repro")});
  }
  return report;
}

}  // namespace

Report make_report(const SweepPlan& plan, Totals totals) {
  const Design* design = plan.subject.design;
  return {std::string{name_of(plan.subject.level)},
          std::string{design == nullptr ? "" : design->name},
          plan.first_seed,
          plan.seeds,
          plan.shard,
          std::move(totals),
          {},
          plan.config ? config_text(plan.config->settings) : ""};
}

Json excuses_json(const ExcuseCounts& counts) {
  Json json;
  for (std::size_t i = 0; i < counts.size(); ++i) json[excuse_names.at(i)] = counts.at(i);
  return json;
}

std::string excuses_text(const ExcuseCounts& counts) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts.at(i) > 0) parts.push_back(fmt::format("{} {}", counts.at(i), excuse_names.at(i)));
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

Json file_figures_json(const Totals& totals) {
  Json json = Json::object();
  for (const auto& [name, figures] : totals.file_figures) {
    json[name] = {{"past_threshold", figures.past_threshold},
                  {"blocked_seconds", figures.blocked_seconds}};
  }
  return json;
}

std::string report_text(const Report& report) {
  const Totals& totals = report.totals;
  std::string text;
  for (const Finding& finding : totals.findings) text += finding_text(finding) + '\n';
  const auto reached =
      std::ranges::count_if(totals.probes.counts, [](auto count) { return count > 0; });
  text += fmt::format(
      "{} scenario files and {} seeds at level {}: {} events, trace hash {}\n"
      "The seeds made {} requests in {} simulated hours, and were blocked for {} hours\n"
      "Excused past a limit: {}\n"
      "Reached {} of {} rare situations\n",
      totals.scenarios.size(), totals.seeds, printable(report.level), totals.events,
      hash_text(totals), totals.requests, totals.simulated_seconds / 3600,
      totals.blocked_seconds / 3600, excuses_text(totals.excuses), reached, probe_names.size());
  for (const auto& complaint : report.complaints) text += fmt::format("FAILED: {}\n", complaint);
  if (totals.failures == 0) return text + "No violation\n";
  return text + fmt::format("FAILED: violations in {} worlds; {} are shown above\n",
                            totals.failures, totals.findings.size());
}

Json report_json(const Report& report) {
  const Totals& totals = report.totals;
  Json json{{"version", 1}};
  for (const auto& [name, count] : total_counts) json[name] = totals.*count;
  json.update({{"trace_hash", hash_text(totals)},
               {"excuses", excuses_json(totals.excuses)},
               {"violations", Json::array()},
               {"complaints", report.complaints},
               {"level", report.level},
               {"design", report.design},
               {"config", report.config},
               {"first_seed", report.first_seed},
               {"planned_seeds", report.planned_seeds},
               {"shard", {report.shard.index, report.shard.count}},
               {"scenarios", totals.scenarios},
               {"files", file_figures_json(totals)}});
  for (const Finding& each : totals.findings) {
    json["violations"].push_back({{"invariant", each.invariant},
                                  {"seed", each.seed},
                                  {"scenario", each.scenario},
                                  {"detail", each.detail},
                                  {"repro", each.repro}});
  }
  for (std::size_t i = 0; i < probe_names.size(); ++i) {
    json["probes"][probe_names.at(i)] = totals.probes.counts.at(i);
  }
  if (report.shard.count > 1) {
    for (const auto& [name, time] : totals.times) json["microseconds"][name] = time.count();
  }
  return json;
}

std::string report_junit(const Report& report) {
  const Totals& totals = report.totals;
  const auto case_of = [&](const std::string& scenario) {
    TestCase each{.name = scenario.empty() ? "seed sweep" : scenario};
    for (const Finding& finding : totals.findings) {
      if (finding.scenario == scenario) each.failure += finding_text(finding);
    }
    if (totals.times.contains(scenario)) each.time = totals.times.at(scenario);
    return each;
  };
  std::vector<TestCase> cases;
  cases.reserve(totals.scenarios.size());
  for (const auto& name : totals.scenarios) cases.push_back(case_of(name));
  if (totals.seeds > 0) cases.push_back(case_of(""));
  for (const auto& complaint : report.complaints) {
    cases.push_back({complaint.substr(0, complaint.find(':')), complaint});
  }
  return junit_xml("ccsim check", cases);
}

Result<Report> report_from(const Json& json) {
  try {
    return read_report(json);
  } catch (const std::exception& error) {
    return failure("not what this release's `ccsim check --json` prints: {}", error.what());
  }
}

Result<Report> merge_reports(const std::vector<Report>& shards) {
  const auto sweep_of = [](const Report& report) {
    return std::tie(report.level, report.design, report.config, report.first_seed,
                    report.planned_seeds, report.shard.count);
  };
  const Report& first = shards.front();
  Totals totals;
  std::set<std::uint64_t> seen;
  for (const Report& part : shards) {
    if (sweep_of(part) != sweep_of(first)) {
      return failure("the reports are not shards of one sweep");
    }
    if (!seen.insert(part.shard.index).second) {
      return failure("shard {}/{} is there twice", part.shard.index, part.shard.count);
    }
    totals += part.totals;
  }
  for (std::uint64_t index = 1; index <= first.shard.count; ++index) {
    if (!seen.contains(index)) return failure("shard {}/{} is missing", index, first.shard.count);
  }
  return Report{first.level, first.design, first.first_seed, first.planned_seeds, {},
                totals,      {},           first.config};
}

}  // namespace ccsim
