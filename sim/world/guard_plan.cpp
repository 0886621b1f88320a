// What a guard's settings mean, as its documentation has it. None of this calls the guard's code.
#include <algorithm>

#include "sim/world/scenario.hpp"

namespace ccsim {

Percent GuardPlan::paced_threshold(Instant resets_at, Instant now) const {
  const Percent full = threshold(Window::seven_day);
  if (!pace || full <= *pace || full == no_threshold) return full;
  // The threshold rises each day of the week but the first, by whole points.
  constexpr int rises = 6;
  int to_come = 0;
  while (to_come < rises && now + (to_come + 1) * 24h < resets_at) ++to_come;
  const int points_to_come = (full - *pace).hundredths * to_come / (rises * 100);
  return full - Percent{100 * points_to_come};
}

Percent GuardPlan::ceiling(Window window, Instant resets_at, Instant now,
                           bool in_background) const {
  constexpr Percent highest = 97_pct;
  if (!in_background || !release) return highest;
  // The headroom shrinks in a straight line, by whole points, and over one period at most.
  const Duration span = window == Window::five_hour ? std::min<Duration>(*release, 5h) : *release;
  const auto points = headroom.hundredths * std::min(resets_at - now, span) / (span * 100);
  return highest - Percent{100 * static_cast<int>(points)};
}

std::optional<Percent> GuardPlan::budget(Window window) const {
  const auto& own = budgets[window];
  const auto& projects = project_budgets[window];
  return own && projects ? std::min(own, projects) : std::max(own, projects);
}

void GuardPlan::set_threshold(Window window, Percent to) {
  if (window == Window::spend_limit) {
    spend_limit = to;
  } else {
    (window == Window::five_hour ? five_hour : seven_day) = to;
  }
}

Duration GuardPlan::longest_lift(Duration length) const {
  const Duration until_stale = max_age + 1min;
  return length > 0s ? std::min(length, until_stale) : until_stale;
}

bool Scenario::has_budget() const {
  return std::ranges::any_of(all_windows,
                             [&](Window each) { return guard.budget(each).has_value(); }) ||
         std::ranges::any_of(sessions,
                             [](const SessionPlan& each) { return each.batch.has_value(); });
}

}  // namespace ccsim
