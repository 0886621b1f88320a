#pragma once

#include <vector>

#include "sim/whatif/demand.hpp"

namespace ccsim {

/// A terminal is taken to stay open, and so to keep its reading live, this long after any work.
inline constexpr Duration terminal_lingers = 1h;

/// What a demand comes to under one setting of the guard.
struct Consequences {
  int stops = 0;
  Duration blocked{};  ///< By the guard or by the wall.
  int wall_hits = 0;
  Duration at_wall{};
  Percent put_off;  ///< Work that was done late, or not within the demand's time.
  PerWindow<std::vector<Percent>> peaks;  ///< Of each period.
  /// The same, without the periods that the log shows at the threshold before any work of its own.
  PerWindow<std::vector<Percent>> guardable_peaks;
};

/// Each change of usage, and each stop, for a picture.
struct UsageTrace {
  struct Point {
    Instant at;
    Readings usage;
  };
  struct Pause {
    Window window;
    Instant from;
    Instant until;
  };
  std::vector<Point> points;
  std::vector<Pause> stops;
};

enum class Horizon : std::uint8_t { all_work_done, end_of_demand };

/// Puts the demand to the simulator's account through the production merge and decision. Work that
/// is blocked waits, and the work behind it follows at the speed at which it was first done.
Consequences run_counterfactual(const Demand& demand, const ccguard::Settings& settings,
                                Horizon horizon, UsageTrace* trace = nullptr);

}  // namespace ccsim
