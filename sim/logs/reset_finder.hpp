#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sim/logs/draft.hpp"
#include "sim/logs/recent_sessions.hpp"

namespace ccsim {

/// Gives a usage with no reset time the latest one that fits: a window's length after the period's
/// first usage, or sooner where the usage falls. It holds a period's records until it has ended.
class ResetFinder : Stage {
 public:
  using Stage::Stage;

  void take(Draft&& draft);
  void finish();

 private:
  /// What is known of one window's present period.
  struct Run {
    std::vector<Draft*> waiting;  ///< In `held_`, by time.
    std::optional<ccguard::Instant> given_reset;
  };

  void follow(ccguard::Window window, Draft& draft);
  void end_run(ccguard::Window window, ccguard::Instant at_the_latest);
  void settle(ccguard::Window window, ccguard::Instant reset);

  std::deque<Draft> held_;
  ccguard::PerWindow<Run> runs_;
  std::string account_;
  RecentSessions<ccguard::PerWindow<std::optional<ccguard::Percent>>> last_shown_;
};

}  // namespace ccsim
