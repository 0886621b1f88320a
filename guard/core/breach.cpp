#include "guard/core/breach.hpp"

#include <algorithm>

namespace ccguard {
namespace {

/// A time daemon may step the clock back by this much without putting a reading in doubt.
constexpr Duration clock_tolerance = 2s;

constexpr Percent warning_margin = 10_pct;

/// `clear` stands for any live reading.
Level liveness(Window window, const WindowState& state, const Settings& settings, Instant now,
               Instant aged_to) {
  if (!state.reading || !is_open(window, *state.reading, now)) return Level::unknown;
  const Instant confirmed_at = state.reading->confirmed_at;
  if (now + clock_tolerance < confirmed_at) return Level::stale;
  const bool is_old = std::min(aged_to, now) > confirmed_at + settings.max_age.value;
  return is_old ? Level::stale : Level::clear;
}

/// By the limits as they will be at `at`, and the snoozes as they are now.
std::optional<Limit> limit_in_the_way(Window window, const WindowState& state,
                                      const Settings& settings, const Spender& spender, Instant now,
                                      Instant at) {
  for (const Limit& limit : Limits{window, state, settings, spender, at}) {
    if (room_under(limit, state, spender.session_id, now) <= Percent{}) return limit;
  }
  return std::nullopt;
}

/// Limits only rise with time, so the first moment with room can be found by halving.
Instant first_room(Window window, const WindowState& state, const Settings& settings,
                   const Spender& spender, Instant now) {
  const auto is_blocked_at = [&](Instant at) {
    return limit_in_the_way(window, state, settings, spender, now, at).has_value();
  };
  Instant clear = state.reading->resets_at - 1ms;
  if (is_blocked_at(clear)) return state.reading->resets_at;
  for (Instant blocked = now; clear - blocked > 1ms;) {
    const Instant middle = blocked + (clear - blocked) / 2;
    (is_blocked_at(middle) ? blocked : clear) = middle;
  }
  return clear;
}

}  // namespace

Level level_of(Window window, const Account& account, const Settings& settings, Instant now,
               Instant aged_to, const Spender& spender) {
  const auto& state = account.windows[window];
  Level level = liveness(window, state, settings, now, aged_to);
  if (level != Level::clear) return level;
  for (const Limit& limit : Limits{window, state, settings, spender, now}) {
    if (room_under(limit, state, spender.session_id, now) <= Percent{}) return Level::over;
    if (limit.is_reached()) {
      level = Level::snoozed;
    } else if (!limit.is_budget() && limit.counted >= limit.most - warning_margin) {
      level = std::max(level, Level::near);
    }
  }
  return level;
}

std::optional<Percent> room_in(Window window, const Account& account, const Settings& settings,
                               Instant now, Instant aged_to, const Spender& spender) {
  const auto& state = account.windows[window];
  std::optional<Percent> least;
  if (liveness(window, state, settings, now, aged_to) != Level::clear) return least;
  for (const Limit& limit : Limits{window, state, settings, spender, now}) {
    least = std::min(least.value_or(max_usage), room_under(limit, state, spender.session_id, now));
  }
  return least;
}

std::optional<Breach> breach_of(Window window, const Account& account, const Settings& settings,
                                Instant now, Instant aged_to, const Spender& spender) {
  const auto& state = account.windows[window];
  if (liveness(window, state, settings, now, aged_to) != Level::clear) return std::nullopt;
  const auto limit = limit_in_the_way(window, state, settings, spender, now, now);
  if (!limit) return std::nullopt;
  return Breach{window, *state.reading, *limit, first_room(window, state, settings, spender, now)};
}

std::optional<Breach> find_breach(const Account& account, const Settings& settings, Instant now,
                                  Instant aged_to, const Spender& spender) {
  std::optional<Breach> longest;
  if (settings.off.value) return longest;
  for (const Window window : all_windows) {
    const auto breach = breach_of(window, account, settings, now, aged_to, spender);
    if (breach && (!longest || longest->until < breach->until)) longest = breach;
  }
  return longest;
}

}  // namespace ccguard
