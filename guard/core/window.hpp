#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "guard/core/units.hpp"

namespace ccguard {

enum class Window : std::uint8_t { five_hour, seven_day, spend_limit };

inline constexpr std::array all_windows{Window::five_hour, Window::seven_day, Window::spend_limit};

template <class T>
struct PerWindow {
  std::array<T, all_windows.size()> values{};

  constexpr T& operator[](Window window) { return values[static_cast<std::size_t>(window)]; }
  constexpr const T& operator[](Window window) const {
    return values[static_cast<std::size_t>(window)];
  }
  bool operator==(const PerWindow&) const = default;
};

struct WindowTraits {
  std::string_view key;    ///< In JSON, ours and the client's.
  std::string_view label;  ///< In the status line.
  std::string_view title;  ///< In a sentence.
  Duration horizon;        ///< A reset further off than this is absurd.
};

inline constexpr PerWindow<WindowTraits> window_traits{{{
    {"five_hour", "5h", "5-hour window", std::chrono::days{1}},
    {"seven_day", "7d", "weekly window", std::chrono::days{14}},
    {"spend_limit", "spend", "spend limit", std::chrono::days{400}},
}}};

/// What the provider says of one window.
struct Reading {
  Percent used;
  Instant resets_at;

  bool operator==(const Reading&) const = default;
};

using Readings = PerWindow<std::optional<Reading>>;

/// Usage passes 100 in overage, but never by this much.
inline constexpr Percent max_usage = 1000_pct;

/// Whether a reading can describe a period that is still open.
constexpr bool is_open(Window window, const Reading& reading, Instant now) {
  return now < reading.resets_at && reading.resets_at <= now + window_traits[window].horizon;
}

/// Reset times jitter, so two that lie close together name one period.
constexpr bool same_period(Instant reset, Instant other_reset) {
  return std::chrono::abs(reset - other_reset) <= 60s;
}

}  // namespace ccguard
