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
