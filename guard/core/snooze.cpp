#include "guard/core/snooze.hpp"

#include <algorithm>

#include "guard/core/limits.hpp"
#include "guard/core/spending.hpp"

namespace ccguard {
namespace {

/// What keeps work back, or would but for an earlier snooze.
struct Obstacles {
  bool any = false;
  bool threshold = false;

  void add(bool is_threshold) {
    any = true;
    threshold |= is_threshold;
  }
};

Obstacles obstacles_in(Window window, const WindowState& state, const Settings& settings,
                       const SnoozeRequest& request, Instant now) {
  Obstacles found;
  const Spender spender{.is_background = true, .shares = request.shares};
  for (const Limit& limit : Limits{window, state, settings, spender, now}) {
    if (limit.is_reached()) found.add(limit.rule == Rule::threshold);
  }
  // Other sessions may have other settings than whoever asks.
  if (state.block) found.add(state.block->rule == Rule::threshold);
  for (const Snooze& earlier : state.snoozes) {
    // One by points lifts the threshold whether or not that was in the way.
    const bool met_threshold = !earlier.keeps_threshold && !earlier.up_to;
    if (reaches(earlier, request.session_id, now)) found.add(met_threshold);
  }
  return found;
}

Snooze snooze_for(Window window, const WindowState& state, const SnoozeRequest& request,
                  Obstacles obstacles, Instant now) {
  Snooze made{.until = request.length ? now + *request.length : state.reading->resets_at,
              .session_id = request.session_id,
              .keeps_threshold = !obstacles.threshold && !request.points};
  if (!request.points) return made;
  made.up_to = std::min(state.reading->used + *request.points, max_usage);
  if (!request.session_id.empty()) {
    made.spent_up_to =
        std::min(spent_of(state, request.shares[window]) + *request.points, max_usage);
  }
  return made;
}

void put_snooze(std::vector<Snooze>& snoozes, const Snooze& added, Instant now) {
  std::erase_if(snoozes, [&](const Snooze& each) {
    return each.session_id == added.session_id || each.until <= now;
  });
  if (snoozes.size() == max_snoozes) snoozes.erase(snoozes.begin());
  snoozes.push_back(added);
}

}  // namespace

PerWindow<std::optional<Snooze>> snooze(Logins& logins, const Settings& settings,
                                        const SnoozeRequest& request, Instant now) {
  PerWindow<std::optional<Snooze>> made;
  for (Account& account : logins) {
    for (const Window window : all_windows) {
      auto& state = account.windows[window];
      // A stale reading counts, as a hold may rest on it.
      if (!state.reading || !is_open(window, *state.reading, now)) continue;
      const Obstacles obstacles = obstacles_in(window, state, settings, request, now);
      if (!obstacles.any) continue;
      put_snooze(state.snoozes, snooze_for(window, state, request, obstacles, now), now);
      if (!made[window]) made[window] = state.snoozes.back();
    }
  }
  return made;
}

bool resume(Logins& logins, std::string_view session_id, Instant now) {
  bool was_snoozed = false;
  for (Account& account : logins) {
    for (auto& state : account.windows.values) {
      std::erase_if(state.snoozes, [&](const Snooze& each) {
        const bool ends = session_id.empty() || each.session_id == session_id;
        was_snoozed |= ends && each.until > now;
        return ends;
      });
    }
  }
  return was_snoozed;
}

const Snooze* longest_snooze(const WindowState& state, std::string_view session_id, Instant now) {
  const Snooze* longest = nullptr;
  for (const Snooze& each : state.snoozes) {
    if (!reaches(each, session_id, now)) continue;
    if (longest == nullptr || each.until >= longest->until) longest = &each;
  }
  return longest;
}

void move_snoozes(WindowState& state, std::optional<Instant> next_reset) {
  const Instant reset = state.reading->resets_at;
  if (!next_reset || !same_period(*next_reset, reset)) {
    std::erase_if(state.snoozes, [&](const Snooze& each) { return each.until == reset; });
    return;
  }
  for (Snooze& each : state.snoozes) {
    if (each.until == reset) each.until = *next_reset;
  }
}

}  // namespace ccguard
