#pragma once

#include <optional>

#include "sim/logs/recent_sessions.hpp"
#include "sim/logs/record.hpp"

namespace ccsim {

/// Gives a record with no time the earliest one that fits: within the period of its shortest
/// window, as long after its session's last record as the session has aged, and not before the last
/// record.
class TimeEstimator {
 public:
  /// Call it with each record of one log, in order. One that has a time keeps it. `next` is
  /// the time that the log gives the record after it.
  void date(Record& record, std::optional<ccguard::Instant> next = {});

 private:
  struct Sighting {
    ccguard::Instant at;
    std::optional<ccguard::Duration> session_age;
    std::optional<ccguard::Duration> api_time;
  };

  [[nodiscard]] ccguard::Instant estimate(const ccguard::Report& report,
                                          const std::optional<Sighting>& last) const;

  RecentSessions<std::optional<Sighting>> sightings_;
  ccguard::Instant previous_;
};

}  // namespace ccsim
