#pragma once

#include "sim/check/sweep.hpp"

// `ccsim check --config`: a team's own settings, in place of those of every world.
namespace ccsim {

/// Reads a config.json as ccguard does, but refuses one in which ccguard would skip a setting.
ccguard::Result<OwnConfig> load_config(const std::string& path);

/// Gives the settings to the plan's scenarios, recordings and seeds. What a file expects stays.
void impose(SweepPlan& plan, OwnConfig config);

}  // namespace ccsim
