#include "guard/core/forecast.hpp"

#include <algorithm>
#include <ranges>

namespace ccguard {
namespace {

using Hours = std::chrono::duration<double, std::ratio<3600>>;

/// What was known at `start`, or else the first sample after it, with no reset or drop since.
std::optional<Sample> baseline(std::span<const Sample> history, const Reading& current,
                               Instant start) {
  std::optional<Sample> found;
  Percent later = current.used;
  for (const Sample& sample : std::views::reverse(history)) {
    if (!same_period(sample.reading.resets_at, current.resets_at)) break;
    if (sample.reading.used > later) break;
    later = sample.reading.used;
    found = Sample{std::max(sample.at, start), sample.reading};
    if (sample.at <= start) break;
  }
  return found;
}

}  // namespace

std::optional<Forecast> forecast(Window window, std::span<const Sample> history,
                                 const Reading& current, std::optional<Percent> threshold,
                                 Instant now) {
  const Duration lookback = burn_lookback(window);
  const auto from = baseline(history, current, now - lookback);
  // Readings move in whole points, so over a short time one step would look like a torrent.
  if (!from || now - from->at < lookback / 30) return std::nullopt;

  Forecast result{(current.used - from->reading.used).points() / Hours{now - from->at}.count()};
  if (result.points_per_hour > 0 && threshold > current.used) {
    const Hours left{(*threshold - current.used).points() / result.points_per_hour};
    if (left < current.resets_at - now) {
      result.threshold_at = now + std::chrono::round<Duration>(left);
    }
  }
  return result;
}

}  // namespace ccguard
