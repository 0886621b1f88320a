#include "guard/core/pace.hpp"

#include <algorithm>

namespace ccguard {
namespace {

constexpr Duration one_day = 24h;
constexpr int steps_in_a_week = 6;

int steps_ahead(const Reading& reading, Instant now) {
  return static_cast<int>(
      std::clamp<Duration::rep>((reading.resets_at - now - 1ms) / one_day, 0, steps_in_a_week));
}

}  // namespace

Threshold threshold_at(Window window, const Settings& settings, const Reading& reading,
                       Instant now) {
  const Threshold& full = settings.thresholds[window];
  const Threshold& first = settings.pace;
  if (window != Window::seven_day || !first.value || full.value <= first.value) return full;
  const int steps = steps_ahead(reading, now);
  if (steps == 0) return full;
  // Whole points, as readings are.
  const Percent held_back{(*full.value - *first.value).hundredths * steps / steps_in_a_week};
  return {*full.value - whole_points(held_back), first.origin};
}

}  // namespace ccguard
