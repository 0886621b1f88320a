#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "guard/core/units.hpp"

namespace ccguard {

/// The places at which the gate is asked.
enum class Point : std::uint8_t {
  typed_prompt,
  client_prompt,  ///< An agent's report, auto-continue: nobody could type it again.
  request,        ///< The next request of the main loop or of an agent. Only the mod sees it.
  side_request,   ///< One that no work depends on: a title, a suggestion, a progress summary.
  command,        ///< A slash command that makes a request of its own.
  before_tool,
  after_tool,
  after_batch,
  manual_compaction,
  auto_compaction,
  agent_start,
  turn_end,
  session_end,
  script,  ///< Whoever asks whether work is kept back: `check`, `status`, the status line, cctask.
  other,   ///< Stop, SubagentStop and whatever a later client adds.
};

enum class Asker : std::uint8_t {
  hook,
  hook_beside_mod,  ///< The mod runs too, and will ask before the request.
  mod,
};

/// Who is there to see a stop, and so how a session may be kept back.
enum class Presence : std::uint8_t {
  attended,
  detached,  ///< `claude --bg`. Its daemon would restart it, idle, if it were ended.
  headless,  ///< `claude -p`, or a program's use of the SDK.
};

/// Who began a turn.
enum class Initiator : std::uint8_t { person, report, automation };

enum class ToolKind : std::uint8_t {
  plain,
  winds_down,  ///< It ends or postpones work.
  asks_model,  ///< It makes a request of its own.
  starts_agent,
  starts_workflow,
};

/// One question to the gate. An id is empty where the client does not say.
struct Event {
  Point point = Point::other;
  Asker asker = Asker::hook;
  Presence presence = Presence::attended;
  /// A guess from variables and settings, which counts until the session's first response.
  bool billed_elsewhere = false;
  std::string session_id;

  std::string prompt_id;              ///< Names the turn.
  bool asks_bypass = false;           ///< The prompt, or the one behind it, has the word.
  bool joins_turn = false;            ///< The prompt came while a turn ran.
  bool runs_by_itself = false;        ///< The client began the turn, or will go on from it.
  std::vector<std::string> reported;  ///< The agents and calls whose end the prompt tells of.

  /// Of the turn. An agent has that of the turn that started it.
  Initiator initiator = Initiator::person;
  Initiator reported_initiator = Initiator::person;  ///< Of the work that a report tells of.

  std::string agent_id;    ///< Empty in the main loop.
  std::string started_by;  ///< The call that started that agent, or its workflow.
  bool in_workflow = false;
  std::string agent_name;  ///< For people to read.

  ToolKind tool = ToolKind::plain;
  std::string call_id;

  bool work_in_hand = false;  ///< Elsewhere in the session a request is in flight, or a tool runs.
  std::optional<Instant> held_since;

  [[nodiscard]] bool in_agent() const { return !agent_id.empty(); }
  [[nodiscard]] bool is_prompt() const {
    return point == Point::typed_prompt || point == Point::client_prompt;
  }

  /// Foreground is a turn that a person typed, its agents, and the answer to their reports. An
  /// agent that is started in such an answer is background, or one prompt could feed a chain for
  /// ever.
  [[nodiscard]] bool is_background() const {
    const bool answers_report = initiator == Initiator::report && !in_agent();
    return presence != Presence::attended || in_workflow ||
           (answers_report ? reported_initiator : initiator) != Initiator::person;
  }
};

}  // namespace ccguard
