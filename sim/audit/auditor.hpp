#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "sim/audit/evidence.hpp"
#include "sim/audit/violation.hpp"

namespace ccsim {

/// Why a request past a threshold is no fault of the guard's.
enum class Excuse : std::uint8_t {
  in_flight,
  bypassed,
  snoozed,
  off,
  stale_reading,
  missing_reading
};

constexpr auto names_of(Excuse) {
  return std::array{"in_flight", "bypassed", "snoozed", "off", "stale_reading", "missing_reading"};
}

using ExcuseCounts = std::array<std::uint64_t, names_of(Excuse{}).size()>;

/// Judges a run by its outcomes. It is told the evidence in order of time, and keeps the first
/// violation.
class Auditor {
 public:
  /// `slack` is how long news may take to reach another chain, and a request to reach the API after
  /// it was let go. A chain's own last response binds it at once.
  Auditor(const Scenario& scenario, Duration slack);

  /// Nothing if the request is under the thresholds, or has no excuse.
  std::optional<Excuse> on_request(const PaidRequest& request);
  void on_arrival(const Arrival& arrival);
  /// It took effect at some time from `began` to `ended`. It is told at `began`.
  void on_incident(const Incident& incident, Instant began, Instant ended);
  void on_wait(const Wait& wait);
  /// A tool that a paid response called, and that spends nothing, never ran; Esc was not the cause.
  void on_dropped_tool(std::string_view what);
  /// Compares the run's end with that of the same world with no guard.
  void on_end(const Outcome& guarded, const Outcome& unguarded);

  [[nodiscard]] const ExcuseCounts& excuses() const;
  [[nodiscard]] const std::optional<Violation>& violation() const;
};

}  // namespace ccsim
