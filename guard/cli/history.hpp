#pragma once

#include <vector>

#include "guard/core/forecast.hpp"
#include "guard/hook/context.hpp"

namespace ccguard {

/// As much of the readings log as a forecast needs, oldest first. Empty if it cannot be read.
PerWindow<std::vector<Sample>> recent_history(const Context& context, Instant now);

}  // namespace ccguard
