#pragma once

#include <string>
#include <string_view>

#include "guard/wire/json.hpp"
#include "sim/world/guard_plan_format.hpp"
#include "sim/world/scenario.hpp"

namespace ccsim {

using ccguard::Json;
using ccguard::Result;

/// Who is to run a scenario. Each refuses what only the other could run.
enum class Player : std::uint8_t { simulator, probe };

/// An error names the place of the mistake, as "sessions[0].turns[1].after".
Result<Scenario> scenario_from(const Json& json, Player player = Player::simulator);
Result<Scenario> parse_scenario(std::string_view text, Player player = Player::simulator);
Result<Scenario> load_scenario(const std::string& path, Player player = Player::simulator);

/// Leaves out each field that has its default.
Json json_of(const Scenario& scenario);

}  // namespace ccsim
