#pragma once

#include <optional>
#include <vector>

#include "sim/logs/recent_sessions.hpp"
#include "sim/logs/record.hpp"
#include "sim/world/plan_windows.hpp"

namespace ccsim {

/// A reading that is higher than any before it in its period.
struct Rise {
  ccguard::Instant at;
  ccguard::Instant period_start;
  double points = 0;
  bool is_first = false;  ///< Of its period, so it may stand for days that no reading has seen.
};

struct WindowRises {
  std::vector<Rise> rises;                       ///< In order of time.
  std::optional<ccguard::Instant> latest_reset;  ///< None if the window has no reading.
  bool periods_overlap = false;                  ///< A second login, or a reset that was moved.
};

/// Takes records in any order, and keeps only those that show a session something new.
class RiseFinder {
 public:
  void add(const Record& record);
  [[nodiscard]] WindowRises rises_of(ccguard::Window window);

 private:
  struct Sighting {
    ccguard::Instant at;
    std::size_t place = 0;  ///< In the log, which orders those of one second.
    ccguard::Reading reading;
    bool is_fresh = false;  ///< Its session showed another before, so it is no stale repeat.
  };

  RecentSessions<ccguard::Readings> last_shown_;
  ccguard::PerWindow<std::vector<Sighting>> sightings_;
};

}  // namespace ccsim
