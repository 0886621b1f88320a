#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sim/whatif/counterfactual.hpp"
#include "sim/whatif/habits.hpp"

namespace ccsim {

/// With fewer 5-hour periods in the log, nothing is forecast or recommended.
inline constexpr int least_periods = 10;
/// The same for days with work, where the log has no 5-hour window.
inline constexpr int least_days = 4;

/// The share of periods in which a reserve must be left.
inline constexpr double reserve_confidence = 0.99;

/// What one setting comes to over some stretch of demand. Usage is in points.
struct Figures {
  double stops = 0;
  double blocked_hours = 0;
  double put_off = 0;
  double wall_hits = 0;
  double wall_hours = 0;
  double peak_five_hour = 0;
  double peak_seven_day = 0;
};

inline constexpr auto figure_fields = std::to_array<std::pair<const char*, double Figures::*>>({
    {"stops", &Figures::stops},
    {"blocked_hours", &Figures::blocked_hours},
    {"put_off", &Figures::put_off},
    {"wall_hits", &Figures::wall_hits},
    {"wall_hours", &Figures::wall_hours},
    {"peak_five_hour", &Figures::peak_five_hour},
    {"peak_seven_day", &Figures::peak_seven_day},
});

Figures figures_of(const Consequences& consequences);

/// What is left of the windows, over many periods.
struct Margins {
  double overshoot_median = 0;  ///< Past the threshold, in the periods that reach it.
  double overshoot_p99 = 0;
  PerWindow<double> reserve;  ///< Left in 99% of periods.
};

/// For one week.
struct WeekForecast {
  Figures mean;
  Figures low;  ///< The 90% interval.
  Figures high;
  Margins margins;
};

struct Row {
  ccguard::Settings settings;
  Figures figures;  ///< Over the log.
  Margins margins;
  std::optional<WeekForecast> forecast;
};

struct Question {
  ccguard::Settings own;                ///< For whatever is not swept.
  std::vector<ccguard::Settings> grid;  ///< One for each row.
  Percent reserve = 10_pct;
  int weeks = 200;
  std::uint64_t seed = 1;
  Duration utc_offset{};
  PerWindow<std::optional<Percent>> own_reserves;

  [[nodiscard]] Percent reserve_of(Window window) const {
    return own_reserves[window].value_or(reserve);
  }
};

struct WhatIf {
  Demand demand;
  Question question;
  std::optional<HabitSummary> habits;  ///< None if the log is too short.
  Row baseline;
  std::vector<Row> rows;
  std::optional<Row> recommended;
};

/// Whether there is enough of it to forecast from.
bool is_enough(const Demand& demand);

/// The windows that the log has.
std::vector<Window> windows_of(const Demand& demand);

/// The highest threshold that leaves the reserve however much the user works: a step of work that
/// begins under it may be as large as the log's 99th percentile.
Percent highest_safe_threshold(const Demand& demand, Window window, Percent reserve);

/// Every setting meets the same drawn weeks, so that the differences between rows are not chance.
WhatIf answer(Demand demand, Question question, const std::function<void(double)>& progress = {});

}  // namespace ccsim
