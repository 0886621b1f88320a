#pragma once

#include <optional>
#include <string>

#include "sim/world/outcome.hpp"

namespace ccsim::hunt {

/// False if the world names a command or a tool, of which the model knows nothing.
bool is_modelled(const Scenario& world);

/// A field of an outcome that the simulator never gives.
struct Disagreement {
  std::string field;
  std::string detail;
};

/// Who wins a race on the real client is not ours to say. So the simulator runs the world under
/// many timings near those that were `played`, and each field of `real` must be one that it gives.
std::optional<Disagreement> compare_with_simulator(const Scenario& played, const Outcome& real);

}  // namespace ccsim::hunt
