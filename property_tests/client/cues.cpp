#include "property_tests/client/cues.hpp"

#include <fmt/format.h>

#include <ranges>

#include "property_tests/client/tool_calls.hpp"

namespace ccsim::client {
namespace {

Message next_line(Parts& parts, const Conversation& conversation) {
  for (const std::string& input : std::views::reverse(conversation.inputs)) {
    for (auto& [cue, lines] : parts) {
      if (input.find(cue) == std::string::npos) continue;
      if (lines.empty()) return say(last_words);
      Message line = std::move(lines.front());
      lines.erase(lines.begin());
      return line;
    }
  }
  return say(last_words);
}

Message agents_line(const Parts& parts, const Conversation& conversation) {
  const auto spoken = static_cast<std::size_t>(conversation.replies);
  for (const auto& [cue, lines] : parts) {
    if (conversation.inputs.front().find(cue) == std::string::npos) continue;
    return spoken < lines.size() ? lines[spoken] : say(result_of(cue));
  }
  return say(last_words);
}

}  // namespace

Model on_cue(Parts main_loop, Parts agents) {
  return [main_loop = std::move(main_loop),
          agents = std::move(agents)](const Conversation& conversation) mutable {
    return conversation.from_agent ? agents_line(agents, conversation)
                                   : next_line(main_loop, conversation);
  };
}

std::string result_of(std::string_view cue) {
  return fmt::format("Finished: {}", cue);
}

Message say(std::string_view text) {
  return {{text_block(text)}};
}

Message call(std::string_view tool, Json input) {
  return {{tool_block(tool, std::move(input))}};
}

Message shell(std::string_view command) {
  return call("Bash", {{"command", command}});
}

Message start_agents(const std::vector<std::string>& cues) {
  Message message;
  for (const std::string& cue : cues) message.blocks.push_back(agent_call(cue));
  return message;
}

Message start_workflow(const std::vector<std::string>& cues) {
  auto cue = cues.begin();
  const std::vector<Stage> stages{{.agents = std::vector<AgentPlan>(cues.size())}};
  return {{workflow_call(stages, [&](const AgentPlan&) { return *cue++; })}};
}

Lines again_and_again(const Message& line, Lines opening) {
  constexpr std::size_t times = 8;
  opening.insert(opening.end(), times, line);
  return opening;
}

}  // namespace ccsim::client
