#pragma once

#include <array>
#include <vector>

#include "sim/engine/random.hpp"
#include "sim/whatif/demand.hpp"

namespace ccsim {

/// How a user works, for a person to check the fit by. Points are of the demand's measure.
struct HabitSummary {
  int days = 0;
  double hours_a_week = 0;
  int first_hour = 0;  ///< Local. 90% of the work falls from the first to the end of the last.
  int last_hour = 0;
  double median_burn = 0;  ///< Points a minute, over spells of work.
  double p90_burn = 0;
  double p99_step = 0;  ///< Points at one stroke.
};

/// The fit. It is the log's own days, as workdays and weekend days: a whole day keeps its burn
/// rate, its bursts and its hours together, which no few parameters do.
class Habits {
 public:
  /// `demand` must have some work.
  Habits(const Demand& demand, Duration utc_offset);

  /// A week that this user might have, from one weekly reset to the next.
  Demand draw_week(Random& random) const;

  [[nodiscard]] const HabitSummary& summary() const { return summary_; }

 private:
  struct Day {
    Instant start;
    std::vector<Work> work;
  };

  [[nodiscard]] Instant start_of_day(Instant at) const;
  [[nodiscard]] std::size_t kind_of_day(Instant start) const;
  enum class Ends : std::uint8_t { kept, left_out };
  void collect_days(const Demand& demand, Ends ends);
  void fit_spreads(Window measure);
  [[nodiscard]] int draw_heaviness(Random& random) const;

  Demand frame_;  ///< A week with no work in it.
  Duration utc_offset_;
  int doubt_percent_;
  Duration day_begins_;  ///< After local midnight, at the user's quietest hour.
  std::array<std::vector<Day>, 2> days_;
  int spread_percent_ = 0;  ///< How much lighter or heavier a drawn day may be than the logged one.
  int week_spread_percent_ = 0;  ///< The same for a whole week.
  HabitSummary summary_;
};

}  // namespace ccsim
