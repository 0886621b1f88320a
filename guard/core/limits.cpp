#include "guard/core/limits.hpp"

#include <algorithm>

#include "guard/core/pace.hpp"
#include "guard/core/release.hpp"
#include "guard/core/spending.hpp"

namespace ccguard {
namespace {

/// A release only ever raises a limit.
Limit raised_to(Limit limit, Percent ceiling, const Settings& settings) {
  if (ceiling <= limit.most) return limit;
  return {limit.rule, limit.counted, ceiling, settings.release.origin, Shift::release};
}

Percent room_by(const Snooze& snooze, const Limit& limit, Percent used) {
  if (limit.rule == Rule::budget && snooze.spent_up_to) return *snooze.spent_up_to - limit.counted;
  return snooze.up_to ? *snooze.up_to - used : max_usage;
}

}  // namespace

Spender spender_of(const Session& session, const Event& event) {
  return {event.session_id, event.is_background(), session.shares};
}

Limits::Limits(Window window, const WindowState& state, const Settings& settings,
               const Spender& spender, Instant at) {
  const Reading& reading = *state.reading;
  const auto [threshold, origin] = threshold_at(window, settings, reading, at);
  const bool released = is_released(window, state, settings, at);
  const Percent ceiling = released ? release_ceiling(state.tally, spender.in_flight) : Percent{};
  if (threshold) {
    const Shift shift = *threshold < *settings.thresholds[window].value ? Shift::pace : Shift::none;
    add(raised_to({Rule::threshold, reading.used, *threshold, origin, shift}, ceiling, settings));
  }
  if (settings.batch && window == Window::seven_day) {
    add({Rule::batch_budget, spent_by_batch(state, settings.batch->name), settings.batch->points,
         Origin::environment});
  }
  if (const Threshold& budget = settings.budgets[window]; budget.value) {
    add({Rule::budget, spent_of(state, spender.shares[window]), *budget.value, budget.origin});
  }
  if (threshold && spender.is_background && settings.headroom.value > Percent{}) {
    const Limit usual{Rule::headroom, reading.used,
                      std::max(*threshold - settings.headroom.value, Percent{}),
                      settings.headroom.origin};
    add(released
            ? raised_to(usual, ceiling - released_headroom(window, settings, reading, at), settings)
            : usual);
  }
}

bool reaches(const Snooze& snooze, std::string_view session_id, Instant now) {
  return snooze.until > now && (snooze.session_id.empty() || snooze.session_id == session_id);
}

bool lifts(const Snooze& snooze, Rule rule) {
  // Whoever gave a batch its budget meant it for that batch, and no snooze names one.
  return rule != Rule::batch_budget && (!snooze.keeps_threshold || rule != Rule::threshold);
}

Percent room_under(const Limit& limit, const WindowState& state, std::string_view session_id,
                   Instant now) {
  Percent room = limit.most - limit.counted;
  for (const Snooze& snooze : state.snoozes) {
    if (!reaches(snooze, session_id, now) || !lifts(snooze, limit.rule)) continue;
    room = std::max(room, room_by(snooze, limit, state.reading->used));
  }
  return room;
}

}  // namespace ccguard
