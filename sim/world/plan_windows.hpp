#pragma once

#include <array>

#include "guard/core/window.hpp"

namespace ccsim {

/// A subscription's windows.
inline constexpr std::array plan_windows{ccguard::Window::five_hour, ccguard::Window::seven_day};

constexpr ccguard::Duration period_length(ccguard::Window window) {
  return window == ccguard::Window::five_hour ? std::chrono::hours{5} : std::chrono::days{7};
}

}  // namespace ccsim
