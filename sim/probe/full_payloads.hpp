#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "sim/world/scenario.hpp"

// Payloads as full as the real client's, since a stranger's guard may read any member.
namespace ccsim::probe {

enum class HookEvent : std::uint8_t {
  prompt,
  before_tool,
  after_tool,
  after_batch,
  stop,
  agent_stop
};

constexpr auto names_of(HookEvent) {
  return std::array{"UserPromptSubmit", "PreToolUse", "PostToolUse",
                    "PostToolBatch",    "Stop",       "SubagentStop"};
}

/// What the client knows of a session.
struct Conversation {
  std::string id;
  std::filesystem::path transcript;
  std::filesystem::path project;
  int prompts = 0;
  int responses = 0;
};

/// Reset times count from `start`.
std::string status_payload(const Cue& cue, const Conversation& conversation, Instant start,
                           Instant now);

std::string hook_payload(HookEvent event, const Cue& cue, const Conversation& conversation);

}  // namespace ccsim::probe
