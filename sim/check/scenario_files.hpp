#pragma once

#include <set>

#include "guard/core/result.hpp"
#include "sim/check/sweep.hpp"

namespace ccsim {

/// Those of fixtures/scenarios, which are built in so that a check works outside the checkout.
ccguard::Result<std::vector<NamedScenario>> built_in_scenarios();

/// Each file, and each *.json at any depth of each folder.
ccguard::Result<std::set<std::string>> json_files(const std::vector<std::string>& paths);

/// Adds those files in the order of their names. Each is a scenario or a recording.
ccguard::Result<> add_files(SweepPlan& plan, const std::vector<std::string>& paths);

}  // namespace ccsim
