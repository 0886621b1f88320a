#pragma once

#include "sim/check/report.hpp"

// What is asked of a sweep as a whole, beyond each world's invariants. Each gives its complaints.
namespace ccsim {

/// A baseline file for this sweep.
std::string baseline_text(const Report& report);

/// An error if the baseline is not one, or is of another sweep.
ccguard::Result<std::vector<std::string>> compare_with_baseline(const Report& report,
                                                                std::string_view baseline);

std::vector<std::string> unreached_probes(const Report& report);

}  // namespace ccsim
