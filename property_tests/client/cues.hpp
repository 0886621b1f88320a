#pragma once

#include "property_tests/client/mock_api.hpp"

// A model for what a scenario's steps cannot say. It has lines to speak at each cue.
namespace ccsim::client {

using Lines = std::vector<Message>;
/// A cue is a piece of a prompt that the client's own reminders do not have.
using Parts = std::map<std::string, Lines>;

/// What the main loop says when it has no line left.
inline constexpr std::string_view last_words = "That is all.";

/// The main loop follows the latest cue in its conversation, and speaks each line once. An agent
/// follows the cue in its prompt, from the start if it is restarted, and ends with `result_of` it.
Model on_cue(Parts main_loop, Parts agents = {});

std::string result_of(std::string_view cue);

Message say(std::string_view text);
Message call(std::string_view tool, Json input);
Message shell(std::string_view command);
Message start_agents(const std::vector<std::string>& cues);
/// A workflow that runs an agent for each cue, one after the other.
Message start_workflow(const std::vector<std::string>& cues);

/// More of the same than any test lets through.
Lines again_and_again(const Message& line, Lines opening = {});

}  // namespace ccsim::client
