#pragma once

#include <vector>

#include "sim/logs/record.hpp"

namespace ccsim {

/// The status line records of a made-up user with no guard, from a weekly reset on. The seed
/// decides their hours, days off, burn rate and burstiness. It shares nothing with the fit, which
/// it tests.
std::vector<Record> simulated_history(std::uint64_t seed, int weeks);

}  // namespace ccsim
