#include "sim/whatif/whatif.hpp"

#include <set>

#include "sim/engine/parallel.hpp"
#include "sim/engine/quantile.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

using ccguard::Settings;
using Peaks = PerWindow<std::vector<Percent>>;

Margins margins_of(const Peaks& peaks, const Settings& settings) {
  Margins margins;
  std::vector<Percent> overshoots;
  for (const Window window : plan_windows) {
    margins.reserve[window] =
        std::max(100_pct - quantile(peaks[window], reserve_confidence), 0_pct).points();
    const auto& threshold = settings.thresholds[window].value;
    for (const Percent peak : peaks[window]) {
      if (threshold && peak >= *threshold) overshoots.push_back(peak - *threshold);
    }
  }
  margins.overshoot_median = quantile(overshoots, 0.5).points();
  margins.overshoot_p99 = quantile(overshoots, 0.99).points();
  return margins;
}

WeekForecast forecast_weeks(const std::vector<Demand>& weeks, const Settings& settings) {
  std::vector<Figures> outcomes;
  Peaks peaks;
  for (const Demand& week : weeks) {
    const Consequences each = run_counterfactual(week, settings, Horizon::end_of_demand);
    outcomes.push_back(figures_of(each));
    for (const Window window : plan_windows) {
      peaks[window].insert(peaks[window].end(), each.guardable_peaks[window].begin(),
                           each.guardable_peaks[window].end());
    }
  }
  WeekForecast forecast{.margins = margins_of(peaks, settings)};
  for (const auto& [name, field] : figure_fields) {
    std::vector<double> values;
    for (const Figures& outcome : outcomes) {
      values.push_back(outcome.*field);
      forecast.mean.*field += outcome.*field / static_cast<double>(outcomes.size());
    }
    forecast.low.*field = quantile(values, 0.05);
    forecast.high.*field = quantile(values, 0.95);
  }
  return forecast;
}

class Analysis {
 public:
  explicit Analysis(const WhatIf& whatif) : demand_{whatif.demand}, question_{whatif.question} {}

  void draw_weeks(const Habits& habits) {
    Random random{question_.seed, 0};
    for (int week = 0; week < question_.weeks; ++week) weeks_.push_back(habits.draw_week(random));
  }

  [[nodiscard]] Row row_for(const Settings& settings) const {
    const Consequences logged = run_counterfactual(demand_, settings, Horizon::all_work_done);
    Row row{settings, figures_of(logged), margins_of(logged.guardable_peaks, settings)};
    if (!weeks_.empty()) row.forecast = forecast_weeks(weeks_, settings);
    return row;
  }

  /// One threshold moves work in the other's window, so each is lowered in turn until both hold,
  /// on the log and in the forecast.
  [[nodiscard]] std::optional<Row> recommend() const {
    Settings settings = question_.own;
    // A release is there to spend the reserve, and a headroom does not bind the person.
    settings.release = {};
    settings.headroom = {};
    const auto windows = windows_of(demand_);
    PerWindow<std::vector<Percent>> candidates;
    for (const Window window : windows) candidates[window] = candidates_for(window);
    for (;;) {
      for (const Window window : windows) {
        if (candidates[window].empty()) return std::nullopt;
        settings.thresholds[window].value = candidates[window].back();
      }
      Row row = row_for(settings);
      const auto short_of = std::ranges::find_if(windows, [&](Window window) {
        return std::min(row.margins.reserve[window], row.forecast->margins.reserve[window]) <
               question_.reserve_of(window).points();
      });
      if (short_of == windows.end()) return row;
      candidates[*short_of].pop_back();
    }
  }

 private:
  /// Rising: the thresholds of the grid, and below them each whole point.
  [[nodiscard]] std::vector<Percent> candidates_for(Window window) const {
    std::set<Percent> tried;
    for (const Settings& each : question_.grid) {
      tried.insert(each.thresholds[window].value.value_or(100_pct));
    }
    const Percent least = *tried.begin();
    for (Percent below = 1_pct; below < least; below = below + 1_pct) tried.insert(below);
    return {tried.begin(), tried.upper_bound(highest_safe_threshold(demand_, window,
                                                                    question_.reserve_of(window)))};
  }

  const Demand& demand_;
  const Question& question_;
  std::vector<Demand> weeks_;
};

}  // namespace

bool is_enough(const Demand& demand) {
  if (demand.work.empty()) return false;
  if (demand.has(Window::five_hour)) return demand.five_hour_periods >= least_periods;
  std::set<std::chrono::sys_days> dates;
  for (const Work& work : demand.work) dates.insert(std::chrono::floor<std::chrono::days>(work.at));
  return std::ssize(dates) >= least_days;
}

std::vector<Window> windows_of(const Demand& demand) {
  std::vector<Window> windows;
  std::ranges::copy_if(plan_windows, std::back_inserter(windows),
                       [&](Window window) { return demand.has(window); });
  return windows;
}

Percent highest_safe_threshold(const Demand& demand, Window window, Percent reserve) {
  std::vector<Percent> steps;
  for (const Work& work : demand.work) {
    if (work.cost[window] > 0_pct) steps.push_back(work.cost[window]);
  }
  // The last reading that passes is a point under the threshold.
  const Percent overshoot = std::max(quantile(steps, reserve_confidence) - 1_pct, 0_pct);
  return whole_points(100_pct - reserve - overshoot);
}

Figures figures_of(const Consequences& consequences) {
  return {.stops = static_cast<double>(consequences.stops),
          .blocked_hours = in_seconds(consequences.blocked) / 3600,
          .put_off = consequences.put_off.points(),
          .wall_hits = static_cast<double>(consequences.wall_hits),
          .wall_hours = in_seconds(consequences.at_wall) / 3600,
          .peak_five_hour = quantile(consequences.peaks[Window::five_hour], 1).points(),
          .peak_seven_day = quantile(consequences.peaks[Window::seven_day], 1).points()};
}

WhatIf answer(Demand demand, Question question, const std::function<void(double)>& progress) {
  WhatIf whatif{std::move(demand), std::move(question)};
  Analysis analysis{whatif};
  if (is_enough(whatif.demand)) {
    const Habits habits{whatif.demand, whatif.question.utc_offset};
    whatif.habits = habits.summary();
    analysis.draw_weeks(habits);
  }
  const auto& grid = whatif.question.grid;
  whatif.rows.resize(grid.size());
  // The recommendation is the longest job, so it goes first.
  const auto job = [&](std::uint64_t index, unsigned /*worker*/) {
    if (index > 1) whatif.rows[index - 2] = analysis.row_for(grid[index - 2]);
    if (index == 1) whatif.baseline = analysis.row_for({.thresholds = {}});
    if (index == 0 && whatif.habits) whatif.recommended = analysis.recommend();
  };
  for_each_in_parallel(grid.size() + 2, all_cores(), job, progress);
  return whatif;
}

}  // namespace ccsim
