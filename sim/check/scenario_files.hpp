#pragma once

#include "guard/core/result.hpp"
#include "sim/check/sweep.hpp"

namespace ccsim {

/// Those of fixtures/scenarios, which are built in so that a check works outside the checkout.
ccguard::Result<std::vector<NamedScenario>> built_in_scenarios();

/// Adds each file, and each *.json at any depth of each folder, in the order of their names. A file
/// is a scenario or a recording.
ccguard::Result<> add_files(SweepPlan& plan, const std::vector<std::string>& paths);

}  // namespace ccsim
