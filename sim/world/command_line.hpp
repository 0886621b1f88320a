#pragma once

#include "sim/world/scenario.hpp"

namespace ccsim {

/// The arguments of `ccguard` for an incident that is a command of the user's. `session_id` is the
/// client's name for the incident's session, if it has one.
std::vector<std::string> command_for(const Incident& incident, const std::string& session_id);

inline constexpr std::string_view batch_name = "night";

/// The value of CC_GUARD_BATCH, by which cctask tells its workers of their budget.
std::string batch_variable(Percent budget);

}  // namespace ccsim
