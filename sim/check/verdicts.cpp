#include "sim/check/verdicts.hpp"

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

}  // namespace

std::string baseline_text(const Report& report) {
  return ccguard::to_text(baseline_of(report), 2) + '\n';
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
  for (const char* key : {"past_threshold", "blocked_seconds"}) {
    if (now[key] <= (*then)[key]) continue;
    complaints.push_back(fmt::format("{}: {}, worse than the baseline's {}", key,
                                     ccguard::to_text(now[key]), ccguard::to_text((*then)[key])));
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
