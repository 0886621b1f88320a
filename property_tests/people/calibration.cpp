#include "property_tests/people/calibration.hpp"

#include "sim/engine/random.hpp"
#include "sim/whatif/scaling.hpp"
#include "sim/whatif/whatif.hpp"

namespace ccsim {
namespace {

struct Judged {
  const char* name;
  double Figures::* field;
  bool guarded;
};

/// Figures that vary from week to week. One that is nearly always zero would be covered for free.
constexpr std::array judged_figures{
    Judged{"stops", &Figures::stops, true},
    Judged{"blocked_hours", &Figures::blocked_hours, true},
    Judged{"put_off", &Figures::put_off, true},
    Judged{"peak_five_hour", &Figures::peak_five_hour, false},
    Judged{"peak_seven_day", &Figures::peak_seven_day, false},
};

void count_covered(const WhatIf& fitted, const Demand& real,
                   std::map<std::string, double>& counts) {
  for (const auto& [name, field, guarded] : judged_figures) {
    const Row& row = guarded ? fitted.rows.front() : fitted.baseline;
    const double truth =
        figures_of(run_counterfactual(real, row.settings, Horizon::end_of_demand)).*field;
    const bool covered = row.forecast->low.*field <= truth && truth <= row.forecast->high.*field;
    counts[name] += covered ? 1 : 0;
    counts["all"] += covered ? 1.0 / judged_figures.size() : 0;
  }
}

}  // namespace

Demand demand_of(const std::vector<Record>& records) {
  DemandReader reader;
  for (const Record& record : records) reader.take(record);
  return std::move(reader).finish();
}

std::optional<Demand> first_day_demand(const std::vector<Record>& records, std::uint64_t seed) {
  Random random{seed, 2};
  std::vector<PricedResponse> responses;
  std::vector<Anchor> anchors;
  std::optional<Reading> before;
  int of_the_day = 100;
  for (const Record& record : records) {
    const auto& reading = record.report.readings[Window::five_hour];
    const bool goes_on = before && reading && before->resets_at == reading->resets_at;
    const Percent rise = reading.value_or(Reading{}).used - (goes_on ? before->used : 0_pct);
    before = reading;
    if (rise == 0_pct) continue;
    if (responses.empty() || record.at - responses.back().at > 8h) {
      of_the_day = random.between(67, 133);
    }
    responses.push_back(
        {record.at, ccguard::Price{rise.hundredths} * of_the_day * random.between(67, 133)});
    anchors = {{Window::five_hour, record.at, *reading},
               {Window::seven_day, record.at, record.report.readings[Window::seven_day].value()}};
  }
  return scaled_demand(std::move(responses), anchors);
}

std::map<std::string, double> interval_coverage(std::uint64_t first_user, int users, int weeks,
                                                Life life, Known known) {
  ccguard::Settings strict;
  strict.thresholds[Window::five_hour].value = 40_pct;
  std::map<std::string, double> coverage;
  double outcomes = 0;
  for (int user = 0; user < users; ++user) {
    const std::uint64_t seed = first_user + static_cast<std::uint64_t>(user);
    const Demand future = demand_of(simulated_history(seed, 2 * weeks, life));
    const auto past = simulated_history(seed, weeks, life);
    const auto demand = known == Known::whole_log ? demand_of(past) : first_day_demand(past, seed);
    if (!demand || windows_of(*demand).size() < 2) continue;
    const WhatIf fitted = answer(*demand, {.grid = {strict}, .reserve = 0_pct});
    if (!fitted.habits) continue;
    for (int week = weeks; week < 2 * weeks; ++week, ++outcomes) {
      count_covered(fitted, week_of(future, future.start + week * 168h), coverage);
    }
  }
  for (auto& [name, share] : coverage) share /= outcomes;
  return coverage;
}

}  // namespace ccsim
