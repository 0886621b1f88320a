#include "guard/core/wind_down.hpp"

#include <algorithm>

namespace ccguard {
namespace {

/// Whether a note that is given here reaches the loop's next request.
bool carries_note(const Event& event) {
  if (event.asker != Asker::hook) return event.point == Point::request;
  return event.is_prompt() || event.point == Point::before_tool ||
         event.point == Point::after_batch;
}

}  // namespace

std::optional<WoundDown> due_wind_down(const Account& account, const Session& session,
                                       const Settings& settings, const Event& event, Instant now) {
  if (!settings.wind_down.value || !carries_note(event)) return std::nullopt;
  const Spender spender = spender_of(session, event);
  std::optional<WoundDown> due;
  for (const Window window : all_windows) {
    const auto room = room_in(window, account, settings, now, now, spender);
    if (!room || *room > *settings.wind_down.value) continue;
    due = {event.agent_id, window, account.windows[window].reading->resets_at};
    const auto covers = [&](const WoundDown& told) {
      return told.agent_id == event.agent_id && told.window == window &&
             same_period(told.period, due->period);
    };
    // One note does for all windows that are near at once.
    if (std::ranges::any_of(session.wound_down, covers)) return std::nullopt;
  }
  return due;
}

void note_wind_down(Session& session, const WoundDown& told, Instant now) {
  auto& all = session.wound_down;
  std::erase_if(all, [&](const WoundDown& each) { return each.period <= now; });
  if (all.size() == max_wound_down) all.erase(all.begin());
  all.push_back(told);
}

}  // namespace ccguard
