#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "guard/core/settings.hpp"
#include "guard/core/state.hpp"

// A snooze lifts what is in the way when it is given, and no more. If that is only the headroom or
// a budget, the threshold stays.
namespace ccguard {

/// For one window. Past this many, the oldest is dropped.
inline constexpr std::size_t max_snoozes = 32;

/// With neither a length nor points, it lasts until the reset.
struct SnoozeRequest {
  std::optional<Duration> length;
  std::optional<Percent> points;  ///< That many more, whatever the limits are.
  std::string session_id;         ///< Empty for every session.
  PerWindow<Share> shares;        ///< That session's.
};

/// Snoozes each window that keeps any work back. Returns the snoozes, which are the latest login's
/// where several are lifted.
PerWindow<std::optional<Snooze>> snooze(Logins& logins, const Settings& settings,
                                        const SnoozeRequest& request, Instant now);

/// Ends that session's own snoozes or, with no id, every snooze. True if one was running.
bool resume(Logins& logins, std::string_view session_id, Instant now);

/// Of those that reach the session, the one that lasts longest. Null if there is none.
const Snooze* longest_snooze(const WindowState& state, std::string_view session_id, Instant now);

/// A snooze until the reset belongs to its period. Call this before the stored reading gives way to
/// one with `next_reset`, or to none.
void move_snoozes(WindowState& state, std::optional<Instant> next_reset);

}  // namespace ccguard
