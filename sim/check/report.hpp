#pragma once

#include <string>

#include "guard/wire/json.hpp"
#include "sim/check/sweep.hpp"

namespace ccsim {

/// A sweep's result, with what is needed to merge it with others and to compare it with a baseline.
struct Report {
  std::string level;
  std::string design;  ///< Empty for the real guard.
  std::uint64_t first_seed = 0;
  std::uint64_t planned_seeds = 0;  ///< Over all shards.
  Shard shard;
  Totals totals;
  std::vector<std::string> complaints;  ///< Of the sweep as a whole: see verdicts.hpp.
  std::string config;  ///< The settings of `--config`, as JSON. Empty if there was none.

  [[nodiscard]] bool is_good() const { return totals.failures == 0 && complaints.empty(); }
};

Report make_report(const SweepPlan& plan, Totals totals);

/// `{NAME: {past_threshold, blocked_seconds}}`
ccguard::Json file_figures_json(const Totals& totals);

/// `{EXCUSE: count}`
ccguard::Json excuses_json(const ExcuseCounts& counts);
/// As "3 in_flight, 1 snoozed". It leaves out those that were not needed.
std::string excuses_text(const ExcuseCounts& counts);

std::string report_text(const Report& report);
/// Only that of a shard, one of several, has the times: `merge` needs them for JUnit.
ccguard::Json report_json(const Report& report);
std::string report_junit(const Report& report);

/// Reads what `report_json` wrote, but for the complaints.
ccguard::Result<Report> report_from(const ccguard::Json& json);

/// The report of the whole sweep. Each shard must be there once.
ccguard::Result<Report> merge_reports(const std::vector<Report>& shards);

}  // namespace ccsim
