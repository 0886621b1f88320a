#pragma once

#include <span>
#include <string>

#include "sim/replay/replay.hpp"
#include "sim/usage/breakdown.hpp"
#include "sim/whatif/whatif.hpp"

// Reports as one HTML file that loads nothing. Each holds the command's JSON and the timelines, and
// the scripts in page/ draw them. `logs` are the paths that the user named.
namespace ccsim {

std::string usage_page(const Breakdown& breakdown, std::span<const std::string> logs);

std::string replay_page(const Replay& replay, const ccguard::Settings& settings,
                        std::span<const std::string> logs);

/// Its timelines are of the recommended setting, or else of the user's own.
std::string whatif_page(const WhatIf& whatif, std::span<const std::string> logs);

}  // namespace ccsim
