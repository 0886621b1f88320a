#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "guard/core/units.hpp"

namespace ccguard {

/// The places at which the gate is asked.
enum class Point : std::uint8_t {
  typed_prompt,
  client_prompt,  ///< An agent's report, auto-continue: nobody could type it again.
  before_tool,
  after_tool,
  after_batch,
  agent_spawn,
  manual_compaction,
  auto_compaction,
  session_end,
  script,  ///< `ccguard check` and `ccguard wait`.
  other,   ///< Stop, SubagentStop and whatever a later client adds.
};

/// One question to the gate.
struct Event {
  Point point = Point::other;
  std::string session_id;
  std::string prompt_id;          ///< Names the turn. Empty when the client does not say.
  bool in_agent = false;          ///< In a subagent or a workflow agent, not the main loop.
  bool attended = true;           ///< False under `claude -p`.
  bool billed_elsewhere = false;  ///< The environment names an API key or a cloud provider.
  bool asks_bypass = false;       ///< The prompt holds the bypass word.
  bool winds_down = false;        ///< The tool ends or postpones work.
  std::optional<Instant> held_since;
};

}  // namespace ccguard
