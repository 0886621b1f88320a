#pragma once

#include <chrono>
#include <cmath>
#include <compare>
#include <cstdint>

namespace ccguard {

using namespace std::chrono_literals;

using Duration = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Duration>;

constexpr Instant from_epoch(std::int64_t seconds) {
  return Instant{std::chrono::seconds{seconds}};
}

constexpr std::int64_t whole_seconds(Duration duration) {
  return std::chrono::floor<std::chrono::seconds>(duration).count();
}

constexpr double in_seconds(Duration duration) {
  return std::chrono::duration<double>{duration}.count();
}

constexpr std::int64_t to_epoch(Instant instant) {
  return whole_seconds(instant.time_since_epoch());
}

/// A share of a window. Kept in hundredths of a point, so float noise cannot sway a comparison.
struct Percent {
  std::int32_t hundredths = 0;

  /// `points` must be within a million of zero.
  static Percent of(double points) {
    return {static_cast<std::int32_t>(std::lround(points * 100))};
  }
  [[nodiscard]] constexpr double points() const { return hundredths / 100.0; }

  friend constexpr auto operator<=>(Percent, Percent) = default;
  friend constexpr Percent operator+(Percent a, Percent b) { return {a.hundredths + b.hundredths}; }
  friend constexpr Percent operator-(Percent a, Percent b) { return {a.hundredths - b.hundredths}; }
};

/// Rounded toward zero.
constexpr Percent whole_points(Percent percent) {
  return {percent.hundredths / 100 * 100};
}

constexpr Percent operator""_pct(unsigned long long points) {
  return {static_cast<std::int32_t>(points * 100)};
}

/// What a response would cost by the API's list, in billionths of a dollar. Only ratios matter.
using Price = std::int64_t;

}  // namespace ccguard
