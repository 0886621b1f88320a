#include "sim/check/verdicts.hpp"

#include "guard/wire/text.hpp"

namespace ccsim {
namespace {

using ccguard::Json;
using ccguard::member;

Json baseline_of(const Report& report) {
  return {{"version", 1},
          {"level", report.level},
          {"seed", report.first_seed},
          {"seeds", report.planned_seeds},
          {"past_threshold", report.totals.past_threshold},
          {"blocked_seconds", report.totals.blocked_seconds}};
}

void add_worsenings(std::vector<std::string>& complaints, std::string_view of, const Json& now,
                    const Json& then) {
  for (const char* key : {"past_threshold", "blocked_seconds"}) {
    if (!member(then, key).is_number() || now[key] <= then[key]) continue;
    complaints.push_back(fmt::format("{}{}: {}, worse than the baseline's {}", of, key,
                                     ccguard::to_text(now[key]), ccguard::to_text(then[key])));
  }
}

}  // namespace

std::string baseline_text(const Report& report) {
  Json baseline = baseline_of(report);
  baseline["files"] = file_figures_json(report.totals);
  return ccguard::to_text(baseline, 2) + '\n';
}

ccguard::Result<std::vector<std::string>> compare_with_baseline(const Report& report,
                                                                std::string_view baseline) {
  const auto then = ccguard::parse_json(baseline);
  if (!then) return ccguard::error_of(then);
  const Json now = baseline_of(report);
  for (const auto& [key, value] : now.items()) {
    const Json& old = member(*then, key);
    if (key == "version" ? old != value : old.is_null() || old.is_number() != value.is_number()) {
      return ccguard::failure("not a baseline of this release: \"{}\" is missing or wrong", key);
    }
  }
  for (const char* key : {"level", "seed", "seeds"}) {
    if (now[key] == (*then)[key]) continue;
    return ccguard::failure("it is of another sweep; give --{} {}", key,
                            ccguard::to_text((*then)[key]));
  }
  std::vector<std::string> complaints;
  add_worsenings(complaints, "", now, *then);
  // A baseline from before files had figures holds only the seeds.
  if (!then->contains("files")) return complaints;
  const Json files = file_figures_json(report.totals);
  for (const auto& [name, figures] : files.items()) {
    const Json& old = member((*then)["files"], name);
    if (old.is_null()) {
      complaints.push_back(
          fmt::format("{}: not in the baseline; save a new one with --save-baseline",
                      ccguard::printable(name)));
    }
    add_worsenings(complaints, ccguard::printable(name) + ": ", figures, old);
  }
  return complaints;
}

std::vector<std::string> unreached_probes(const Report& report) {
  std::vector<std::string> complaints;
  for (std::size_t i = 0; i < probe_names.size(); ++i) {
    const bool within_reach = report.level == "bytes" || !probe_names.at(i).starts_with("io_");
    if (within_reach && report.totals.probes.counts.at(i) == 0) {
      complaints.push_back(fmt::format("{}: no world reached this situation", probe_names.at(i)));
    }
  }
  return complaints;
}

}  // namespace ccsim
