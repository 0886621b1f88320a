#pragma once

#include "sim/check/simulation.hpp"

namespace ccsim {

/// A scenario that breaks the same invariant, from which no one part can be taken away.
Scenario shrink(const Scenario& scenario, const Subject& subject, Invariant broken);

/// A command that runs this world again, and needs no file.
std::string repro_command(const Scenario& scenario, const Subject& subject);

}  // namespace ccsim
