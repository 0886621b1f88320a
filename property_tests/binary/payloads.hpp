#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What Claude Code writes to a hook's stdin, with the members and about the size of the real thing.
namespace ccguard::binary {

/// Epoch seconds, by the real clock.
std::int64_t seconds_from_now(std::int64_t seconds);

/// What a status line says of the 5-hour window. The weekly one is always at 0%.
struct Usage {
  int used = 0;
  std::int64_t resets_at = seconds_from_now(3600);
  std::string session = "main";
  int responses = 1;  ///< A report is fresh if this has grown since the session's last.
};

std::string status_payload(const Usage& usage);

std::string prompt_event();

/// A tool call of the main loop. `tool_input` is JSON.
std::string tool_event(std::string_view tool_input = R"({"command":"make test"})");

/// A tool call of a subagent.
std::string agent_event();

/// The end of a batch of tool calls.
std::string batch_event();

}  // namespace ccguard::binary
