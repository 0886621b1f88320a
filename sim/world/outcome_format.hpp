#pragma once

#include <string>
#include <vector>

#include "guard/wire/json.hpp"
#include "sim/world/outcome.hpp"

namespace ccsim {

ccguard::Json json_of(const Outcome& outcome);

/// Both in one object.
ccguard::Json json_of(const Outcome& outcome, const Measures& measures);

/// Whether a scenario's `expect` names only fields of an outcome, each with a value of its type or
/// with bounds: `{"at_least": 1, "at_most": 3}`.
ccguard::Result<> check_expectation(const ccguard::Json& expect);

/// A sentence for each field of `outcome` that is not as the scenario expects.
std::vector<std::string> unmet_expectations(const Scenario& scenario, const ccguard::Json& outcome);

}  // namespace ccsim
