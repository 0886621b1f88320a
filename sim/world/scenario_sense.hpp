#pragma once

#include "sim/world/scenario_format.hpp"

namespace ccsim {

/// Finds the mistakes in a scenario that no one field shows. An error names the place.
Result<> check_sense(const Scenario& scenario, Player player);

}  // namespace ccsim
