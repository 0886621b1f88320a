#pragma once

#include <functional>

#include "sim/check/simulation.hpp"

namespace ccsim {

/// A scenario that still fails, from which no one part can be taken away. `scenario` must fail.
/// `still_fails` may be slow: it is asked about large cuts first, and never twice about one world.
Scenario shrink(const Scenario& scenario, const std::function<bool(const Scenario&)>& still_fails);

/// The same, where to fail is to break that invariant in the simulator.
Scenario shrink(const Scenario& scenario, const Subject& subject, Invariant broken);

/// A command that runs this world again, and needs no file.
std::string repro_command(const Scenario& scenario, const Subject& subject);

}  // namespace ccsim
