#include "guard/core/breach.hpp"

#include <algorithm>

#include "guard/core/pace.hpp"

namespace ccguard {
namespace {

/// A time daemon may step the clock back by this much without putting a reading in doubt.
constexpr Duration clock_tolerance = 2s;

constexpr Percent warning_margin = 10_pct;

}  // namespace

Level level_of(Window window, const Account& account, const Settings& settings, Instant now,
               Instant aged_to) {
  const auto& state = account.windows[window];
  if (!state.reading || !is_open(window, *state.reading, now)) return Level::unknown;

  const auto& reading = *state.reading;
  if (now + clock_tolerance < reading.confirmed_at) return Level::stale;
  if (std::min(aged_to, now) > reading.confirmed_at + settings.max_age.value) return Level::stale;

  const auto threshold = threshold_at(window, settings, reading, now).value;
  if (!threshold || reading.used < *threshold - warning_margin) return Level::clear;
  if (reading.used < *threshold) return Level::near;
  return state.snoozed_until > now ? Level::snoozed : Level::over;
}

std::optional<Breach> find_breach(const Account& account, const Settings& settings, Instant now,
                                  Instant aged_to) {
  std::optional<Breach> longest;
  if (settings.off.value) return longest;
  for (const Window window : all_windows) {
    if (level_of(window, account, settings, now, aged_to) != Level::over) continue;
    const auto& reading = *account.windows[window].reading;
    const Instant until = clears_at(window, settings, reading, now);
    if (longest && longest->until >= until) continue;
    const auto [threshold, origin] = threshold_at(window, settings, reading, now);
    const bool paced = *threshold < *settings.thresholds[window].value;
    longest = Breach{window, reading, *threshold, origin, until, paced};
  }
  return longest;
}

}  // namespace ccguard
