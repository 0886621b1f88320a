#pragma once

#include <optional>

#include "guard/core/settings.hpp"

// With a pace, the weekly threshold starts at that share on the week's first day, and rises in
// equal daily steps to its full value on the last.
namespace ccguard {

/// The threshold of `window` at `now`, in the period that `reading` is of.
Threshold threshold_at(Window window, const Settings& settings, const Reading& reading,
                       Instant now);

}  // namespace ccguard
