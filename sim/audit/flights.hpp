#pragma once

#include <vector>

#include "sim/audit/evidence.hpp"

namespace ccsim {

/// What a guard can foresee of one payer's window during a release: the latest reading, the
/// requests that it has let out since, and what a request costs.
class Flights {
 public:
  /// `is_released` is whether the window's release is open.
  void on_request(const PaidRequest& request, Window window, bool is_released);
  /// The arrival must have a reading of the window, or be doubtful.
  void on_arrival(const Arrival& arrival, Window window);
  void forget() { *this = {}; }

  /// Whether those explain the usage before the request, and it is no dearer than readings suggest.
  [[nodiscard]] bool foresee(const PaidRequest& request, Window window) const;

 private:
  struct Flight {
    Chain chain;
    Instant at;
    Percent cost;
    Percent usage_after;
    bool was_let_out = false;  ///< During the release, by a guard that could take note of it.
  };

  std::vector<Flight> flights_;  ///< The latest of each chain.
  std::optional<Reading> shown_;
  Percent known_cost_;  ///< The latest rise that one response brought, rounded up.
};

}  // namespace ccsim
