#pragma once

#include <array>

#include "guard/core/window.hpp"

namespace ccsim {

/// A subscription's windows.
inline constexpr std::array plan_windows{ccguard::Window::five_hour, ccguard::Window::seven_day};

/// A spend limit's is the longest that a month can be.
inline constexpr ccguard::PerWindow<ccguard::Duration> period_lengths{
    {std::chrono::hours{5}, std::chrono::days{7}, std::chrono::days{31}}};

}  // namespace ccsim
