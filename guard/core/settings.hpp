#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "guard/core/window.hpp"

namespace ccguard {

enum class Mode : std::uint8_t { stop, wait, observe };

/// Where a setting came from, weakest first.
enum class Origin : std::uint8_t { built_in, user, project, environment };

template <class T>
struct Setting {
  T value{};
  Origin origin = Origin::built_in;
};

using Threshold = Setting<std::optional<Percent>>;

/// A weekly budget that the sessions of one batch share.
struct BatchBudget {
  std::string name;
  Percent points;
};

struct Settings {
  PerWindow<Threshold> thresholds{{{{90_pct}, {90_pct}, {std::nullopt}}}};
  Threshold pace;  ///< The weekly threshold on the week's first day.
  Setting<Percent> headroom;
  PerWindow<Threshold> budgets;  ///< Of one session in one period.
  std::optional<BatchBudget> batch;
  Setting<std::optional<Duration>> release;
  Threshold wind_down;
  Setting<Duration> max_age{900s};
  Setting<Duration> max_hold{21600s};
  Setting<Mode> mode{Mode::stop};
  Setting<bool> off{false};
  Setting<std::string> notify;
};

}  // namespace ccguard
