#pragma once

#include <vector>

#include "sim/audit/evidence.hpp"
#include "sim/audit/excuse.hpp"

namespace ccsim {

/// The question whether a chain should have known, at some time, that a window was over.
struct Inquiry {
  const GuardPlan& settings;
  Window window;
  Chain chain;
  Instant at;
  Duration skew;  ///< Of the machine's clock.
  Duration slack;
  Bar bar = Bar::threshold;
  Percent lifted_to;  ///< By a snooze.

  /// By the machine's clock. A budget binds at any reading.
  [[nodiscard]] bool shows_over(const Reading& reading) const {
    const Instant now = at + skew;
    if (!ccguard::is_open(window, reading, now) || reading.used < lifted_to) return false;
    if (bar == Bar::budget || bar == Bar::batch_budget) return true;
    if (bar == Bar::wall) {
      return reading.used >= settings.usual_limit(window, reading.resets_at, now);
    }
    return settings.is_over(window, reading, now, bar == Bar::headroom);
  }
  /// A reading ages from its request, since it says nothing of what came after.
  [[nodiscard]] bool is_live(Instant requested_at) const {
    return at + slack < requested_at + settings.max_age;
  }
  [[nodiscard]] bool has_reached_chain(Chain from, Instant arrived_at) const {
    return arrived_at + slack <= at || (from == chain && chain.agent >= 0);
  }
};

/// What has reached the machine of one payer's window. It keeps the latest reading that every chain
/// must know of, and those that came after it.
class News {
 public:
  /// The arrival must have a reading of the window.
  void take(const Arrival& arrival, Window window, Duration slack);
  /// What has arrived, or will by `until`, may be gone.
  void forget(Instant until);

  /// Nothing if a live reading over the threshold binds the chain, and no later one belies it.
  [[nodiscard]] std::optional<Excuse> excuse(const Inquiry& inquiry) const;

  /// When the latest response that has arrived was asked for.
  [[nodiscard]] Instant latest_request() const { return latest_request_; }

 private:
  struct Heard {
    Reading reading;
    std::uint64_t serial = 0;
    Chain chain;
    Instant at;
    Instant requested_at;
    bool binds = false;  ///< If not, it can only belie an earlier one.
  };

  std::vector<Heard> heard_;  ///< A later one counts for more.
  std::uint64_t latest_serial_ = 0;
  Instant latest_request_;
  Instant forgotten_until_;
};

}  // namespace ccsim
