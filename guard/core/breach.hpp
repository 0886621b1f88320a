#pragma once

#include <cstdint>
#include <optional>

#include "guard/core/limits.hpp"

namespace ccguard {

/// How one window stands against its limits.
enum class Level : std::uint8_t { unknown, stale, clear, near, snoozed, over };

/// As `aged_to`: no reading is too old.
inline constexpr Instant ageless{};

/// `aged_to` is the time at which the reading's age is judged: `now`, or the start of a hold, since
/// held work brings nothing that could refresh a reading.
Level level_of(Window window, const Account& account, const Settings& settings, Instant now,
               Instant aged_to, const Spender& spender = {});

/// The points that are left before the first limit. None if there is no limit or no live reading.
std::optional<Percent> room_in(Window window, const Account& account, const Settings& settings,
                               Instant now, Instant aged_to, const Spender& spender);

/// A window in which a limit is reached.
struct Breach {
  Window window = Window::five_hour;
  StoredReading reading;
  Limit limit;
  Instant until;  ///< The reset, or when a pace or a release leaves room again.
};

std::optional<Breach> breach_of(Window window, const Account& account, const Settings& settings,
                                Instant now, Instant aged_to, const Spender& spender = {});

/// Of the windows that are over, the one that stays so longest. None while the guard is off.
std::optional<Breach> find_breach(const Account& account, const Settings& settings, Instant now,
                                  Instant aged_to, const Spender& spender = {});

}  // namespace ccguard
