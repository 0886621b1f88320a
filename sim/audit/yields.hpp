#pragma once

#include <optional>
#include <string>

#include "sim/world/outcome.hpp"

// A guard may delay work, but what a turn comes to must be what it would have come to with none.
// Two runs of a turn are compared if it was answered in both, and nothing else cost it any work.
namespace ccsim {

bool has_comparable_turn(const Scenario& scenario, const Outcome& outcome);

/// A sentence on the first turn that came to something else under the guard.
std::optional<std::string> first_unlike_yield(const Scenario& scenario, const Outcome& guarded,
                                              const Outcome& unguarded);

}  // namespace ccsim
