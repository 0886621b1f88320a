// What a guard's settings mean, as its documentation has it. None of this calls the guard's code.
#include <algorithm>

#include "sim/world/scenario.hpp"

namespace ccsim {

Percent GuardPlan::threshold(Window window) const {
  const PerWindow<Percent> own{{five_hour, seven_day, spend_limit.value_or(no_threshold)}};
  return std::min(own[window], project[window].value_or(no_threshold));
}

bool GuardPlan::is_over(Window window, const Reading& reading, Instant now) const {
  const Percent full = threshold(window);
  if (reading.used >= full) return true;
  if (window != Window::seven_day || !pace || full == no_threshold) return false;
  // The threshold rises each day of the week but the first, by whole points.
  constexpr int rises = 6;
  int to_come = 0;
  while (to_come < rises && now + (to_come + 1) * 24h < reading.resets_at) ++to_come;
  const int points_to_come = (full - *pace).hundredths * to_come / (rises * 100);
  return reading.used >= full - Percent{100 * points_to_come};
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

}  // namespace ccsim
