#pragma once

#include <functional>

#include "property_tests/client/messages.hpp"

// A scenario's steps as calls of the client's own tools.
namespace ccsim::client {

inline constexpr std::string_view wakeup_prompt = "Time to look again.";

/// Gives the prompt for an agent that is to follow a plan.
using Briefer = std::function<std::string(const AgentPlan&)>;

Json command_call(Duration length);
Json agent_call(std::string_view prompt);
/// The soonest wake-up that the client allows: in one to two minutes.
Json wakeup_call();

/// The calls that one response makes for a step.
std::vector<Json> calls_for(const Step& step, const Briefer& brief);

}  // namespace ccsim::client
