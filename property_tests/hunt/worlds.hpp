#pragma once

#include "property_tests/hunt/repertoire.hpp"
#include "sim/check/sweep.hpp"

// Worlds that the real client plays in about half a minute.
namespace ccsim::hunt {

/// It is drawn from what the client can do, with no regard to what a guard looks at. Only the names
/// of its commands and tools depend on the repertoire.
Scenario draw_world(std::uint64_t seed, const Repertoire& repertoire);

/// Between them, these try each command and each tool while the account is at its threshold.
std::vector<NamedScenario> survey_worlds(const Repertoire& repertoire);

}  // namespace ccsim::hunt
