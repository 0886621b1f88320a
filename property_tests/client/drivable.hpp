#pragma once

#include "sim/world/scenario_format.hpp"

namespace ccsim::client {

/// Whether the harness can bring about all that a scenario asks. An error names the place.
Result<> check_drivable(const Scenario& scenario);

}  // namespace ccsim::client
