#pragma once

#include <optional>
#include <span>

#include "guard/core/window.hpp"

namespace ccguard {

struct Sample {
  Instant at;
  Reading reading;
};

struct Forecast {
  double points_per_hour = 0;
  std::optional<Instant> threshold_at;  ///< Only if that comes before the reset.
};

/// How far back a window's burn rate looks.
constexpr Duration burn_lookback(Window window) {
  return window == Window::five_hour ? 1h : 24h;
}

/// Extends the recent rate of a window in a straight line. `history` is its changes, oldest first.
/// Gives nothing if it is too short to tell.
std::optional<Forecast> forecast(Window window, std::span<const Sample> history,
                                 const Reading& current, std::optional<Percent> threshold,
                                 Instant now);

}  // namespace ccguard
