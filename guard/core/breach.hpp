#pragma once

#include <cstdint>
#include <optional>

#include "guard/core/settings.hpp"
#include "guard/core/state.hpp"

namespace ccguard {

/// How one window stands against its threshold.
enum class Level : std::uint8_t { unknown, stale, clear, near, snoozed, over };

/// `aged_to` is the time at which the reading's age is judged: `now`, or the start of a hold, since
/// held work brings nothing that could refresh a reading.
Level level_of(Window window, const Account& account, const Settings& settings, Instant now,
               Instant aged_to);

/// A window that is over its threshold.
struct Breach {
  Window window = Window::five_hour;
  StoredReading reading;
  Percent threshold;
  Origin origin = Origin::built_in;
  Instant until;       ///< The reset, or the step of the pace that clears it.
  bool paced = false;  ///< The threshold is today's, and will rise.
};

/// Of the windows that are over, the one that stays so longest. None while the guard is off.
std::optional<Breach> find_breach(const Account& account, const Settings& settings, Instant now,
                                  Instant aged_to);

}  // namespace ccguard
