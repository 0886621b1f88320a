#pragma once

#include "guard/task/core/manifest.hpp"

namespace cctask {

/// The circuit breaker, as in cb_state.json.
struct Breaker {
  enum class State : std::uint8_t { closed, open, half_open };

  State state = State::closed;
  int fail_count = 0;  ///< In a row.
  std::optional<Instant> opened_at;

  bool operator==(const Breaker&) const = default;

  /// Opens it at the threshold, and again after a failed trial.
  void record_failure(int threshold, Instant now);

  /// When an open breaker allows its trial. A clock that went back does not lengthen the wait.
  [[nodiscard]] Instant trial_at(Duration cooldown, Instant now) const;
};

Json json_of(const Breaker& breaker);
Result<Breaker> parse_breaker(std::string_view text);

}  // namespace cctask
