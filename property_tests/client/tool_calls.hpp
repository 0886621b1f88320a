#pragma once

#include <functional>

#include "property_tests/client/messages.hpp"

// A scenario's steps as calls of the client's own tools.
namespace ccsim::client {

inline constexpr std::string_view wakeup_prompt = "Time to look again.";

/// Gives the prompt for an agent that is to follow a plan.
using Briefer = std::function<std::string(const AgentPlan&)>;

/// What a command does beside taking its time.
enum class Effect : std::uint8_t { writes, writes_and_fails, only_reads };

/// At its end it makes the file `mark`, or prints that word if it only reads.
Json command_call(std::string_view mark, Duration length, Effect effect);
/// One that fails validation.
Json invalid_call();
/// One that makes a request of its own.
Json search_call(std::string_view query);
Json agent_call(std::string_view prompt, bool foreground = false);
Json workflow_call(const std::vector<Stage>& stages, const Briefer& brief);
/// The soonest wake-up that the client allows: in one to two minutes.
Json wakeup_call();

/// A call of any of `tools`, with an input made up from its schema.
Json named_call(const std::string& name, const Json& tools);

}  // namespace ccsim::client
