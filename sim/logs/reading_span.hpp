#pragma once

#include <algorithm>
#include <optional>

#include "sim/world/plan_windows.hpp"

namespace ccsim {

/// A clock may be this far off the provider's, and nothing is wrong.
inline constexpr ccguard::Duration usual_clock_error = std::chrono::minutes{2};

/// When a reading can have been taken, by its reset.
struct ReadingSpan {
  ccguard::Instant first;
  ccguard::Instant last;

  /// Zero for a time within it.
  [[nodiscard]] ccguard::Duration distance_to(ccguard::Instant at) const {
    return std::chrono::abs(at - std::clamp(at, first, last));
  }
};

/// The period of the shortest window among them.
inline std::optional<ReadingSpan> span_of(const ccguard::Readings& readings) {
  for (const ccguard::Window window : ccguard::all_windows) {
    if (const auto& reading = readings[window]) {
      return ReadingSpan{reading->resets_at - period_lengths[window],
                         reading->resets_at - std::chrono::seconds{1}};
    }
  }
  return std::nullopt;
}

}  // namespace ccsim
