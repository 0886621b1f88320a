#pragma once

#include <algorithm>

#include "guard/core/merge.hpp"

namespace ccsim {

/// A report, and when the sensor got it.
struct Record {
  ccguard::Report report;
  ccguard::Instant at;
  bool at_estimated = false;     ///< The log does not say.
  bool resets_inferred = false;  ///< The log does not give the reset of one of its windows.

  /// Whether it shows the usage of a period that was open at its time.
  [[nodiscard]] bool has_usable_limits() const {
    return std::ranges::any_of(ccguard::all_windows, [&](ccguard::Window window) {
      return report.readings[window] && is_open(window, *report.readings[window], at);
    });
  }
};

}  // namespace ccsim
