#pragma once

#include "sim/world/scenario.hpp"

namespace ccsim {

/// The world of a seed. Worlds start near a threshold and a reset, where the guard has work to do,
/// and each has its own subset of features and faults, so that no one of them drowns the rest.
/// With `settings`, the world is built around those in place of drawn ones.
Scenario generate_scenario(std::uint64_t seed,
                           const std::optional<GuardPlan>& settings = std::nullopt);

}  // namespace ccsim
