#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <system_error>

#include "sim/world/outcome.hpp"
#include "sim/world/tokens.hpp"

// A guard as the simulated client sees it.
namespace ccsim {

/// The limits that one response carried.
struct Response {
  std::uint64_t serial = 0;  ///< Its place among the account's responses, from 1.
  Readings readings;
  Instant read_at;  ///< By the provider's clock.
};

/// A session's id is its place in the scenario, plus the number of sessions for each `/clear`.
inline int place_of(const Scenario& scenario, int session_id) {
  return session_id % static_cast<int>(scenario.sessions.size());
}

struct SensorCall {
  int session = 0;  ///< Its id.
  Response response;
  PerWindow<Mangling> mangling;
  Duration api_time{};
  Duration session_age{};
  std::optional<Instant> requested_at;  ///< Only from the mod.
  int process = 0;                      ///< Numbered as ids are, with each `--resume`.
  bool has_own_line = false;            ///< The user's own status line is to be shown, too.
  std::optional<int> cleared_from;      ///< The id before `/clear`. This is for the checker.
  std::optional<Tokens> tokens;         ///< The mod has them of a step and of a compaction.
  ModelKind model = ModelKind::opus;
  std::int64_t microdollars = 0;  ///< The price of the session's responses so far.
  std::optional<Percent> batch;   ///< The budget of the batch that the session is in.
  // For the checker:
  bool has_mod = false;
  int responses = 0;  ///< Of the session so far.
  int agent = 0;      ///< Whose response the mod reports.

  /// What a faultless reader can get from the payload.
  [[nodiscard]] std::optional<Reading> legible(Window window) const {
    return mangling[window] == Mangling::none ? response.readings[window] : std::nullopt;
  }
};

enum class Hook : std::uint8_t {
  prompt,
  before_tool,
  after_tool,
  after_failure,
  after_batch,
  compaction,
  agent_start,
  session_end,
  // The mod's events:
  mod_prompt,
  mod_step,
  mod_tool,
  mod_command,
  mod_compaction,
  mod_side_request,
  mod_turn_end,
};

constexpr auto names_of(Hook) {
  return std::array{"UserPromptSubmit", "PreToolUse",     "PostToolUse",   "PostToolUseFailure",
                    "PostToolBatch",    "PreCompact",     "SubagentStart", "SessionEnd",
                    "ModPrompt",        "ModStep",        "ModTool",       "ModCommand",
                    "ModCompaction",    "ModSideRequest", "ModTurnEnd"};
}

constexpr bool is_mod_event(Hook hook) {
  return hook >= Hook::mod_prompt;
}

/// One that is installed as `gate --tool`.
constexpr bool is_tool_hook(Hook hook) {
  return hook >= Hook::before_tool && hook <= Hook::after_batch;
}

/// One that follows a tool that ran.
constexpr bool is_after_tool(Hook hook) {
  return hook == Hook::after_tool || hook == Hook::after_failure;
}

/// Who a prompt comes from.
enum class Author : std::uint8_t { person, report, continuation, schedule };

enum class Tool : std::uint8_t { command, quick, wakeup, agent, workflow, fetch };

constexpr auto names_of(Tool) {
  return std::array{"Bash", "Read", "ScheduleWakeup", "Agent", "Workflow", "WebFetch"};
}

constexpr bool spends(Tool tool) {
  return tool >= Tool::agent;
}

/// Background work, as the client names it.
struct TaskId {
  int agent = 0;     ///< Zero for the main loop, and for a workflow as a whole.
  int tool_use = 0;  ///< The call that started it.
  bool in_workflow = false;
};

/// Where an agent's work, or a workflow's, has come from.
struct Lineage {
  Author author = Author::person;  ///< Of the turn that started it.
  bool in_workflow = false;        ///< It may be an agent of a workflow's agent.

  [[nodiscard]] bool is_background() const {
    return in_workflow || author == Author::report || author == Author::schedule;
  }
};

struct GateCall {
  Hook hook = Hook::prompt;
  Author author = Author::person;  ///< Of the prompt; elsewhere, of the main turn's.
  /// The text holds the bypass word, whoever wrote it. The mod says this of the prompt that led
  /// here.
  bool bypass = false;
  bool joins_turn = false;  ///< The prompt comes while a turn runs.
  TaskId reported;          ///< By a report.
  Tool tool = Tool::command;
  int tool_use = 0;

  TaskId asker;
  Lineage lineage;  ///< An agent's own. In a turn that answers a report, that of the reported work.
  int session = 0;  ///< Its id, as for the sensor.
  int process = 0;
  int turn = 0;
  TurnKind typed = TurnKind::prompt;  ///< The command; elsewhere, what began the main turn.
  bool work_in_hand = false;          ///< A request is in flight in the session, or a tool runs.
  std::optional<Instant> held_since;  ///< Where the mod asks again.
  bool mod = false;                   ///< It is loaded.
  SessionKind kind = SessionKind::interactive;
  Entrypoint entrypoint = Entrypoint::usual;
  Credential credential = Credential::login;
  bool api_key = false;
  bool pid_1 = false;
  std::optional<Percent> batch;

  /// Whether the work descends from a bypass. This is for the checker: no guard is told.
  Certainty bypassed = Certainty::no;

  [[nodiscard]] bool in_agent() const { return asker.agent != 0; }
  [[nodiscard]] bool attended() const { return is_attended(kind); }
  /// What a guard can tell: without the mod, only an unattended session or a workflow's agent.
  [[nodiscard]] bool shows_background() const {
    return !attended() || asker.in_workflow || (mod && is_background());
  }
  [[nodiscard]] bool is_background() const {
    if (!attended()) return true;
    return in_agent() || author == Author::report ? lineage.is_background()
                                                  : author == Author::schedule;
  }
  [[nodiscard]] bool compacts_by_hand() const {
    return (hook == Hook::compaction || hook == Hook::mod_compaction) && typed == TurnKind::compact;
  }
};

/// What the client makes of a hook's exit code and output.
struct Reply {
  bool refuses = false;     ///< The prompt, or the tool.
  bool stops = false;       ///< No next request.
  bool terminates = false;  ///< It sent the client SIGTERM.
  std::size_t bytes = 0;    ///< On stdout and stderr together.
  bool tells_why = false;   ///< The user is shown which window is over its threshold.
  bool winds_down = false;  ///< It is a pass, with a note for the model and nothing else.

  [[nodiscard]] bool passes() const { return !refuses && !stops && !terminates; }
};

/// What a stop comes to: the mod ends the turn at a step, and refuses anything else.
constexpr Reply stop_at(Hook hook) {
  const bool only_stops =
      hook == Hook::mod_step || hook == Hook::after_batch || is_after_tool(hook);
  return {
      .refuses = !only_stops, .stops = only_stops || hook == Hook::before_tool, .tells_why = true};
}

/// A fault that lies in wait for one run of a process.
struct IoFault {
  enum class Kind : std::uint8_t { none, error, kill, full_disk };

  Kind kind = Kind::none;
  int at_call = 0;
  std::errc error = std::errc::io_error;
  bool struck = false;
};

class GateProcess {
 public:
  virtual ~GateProcess() = default;

  /// Nothing while it holds.
  virtual std::optional<Reply> step(Instant now, IoFault& fault) = 0;

  /// It holds only to end the run, and wants to be asked again when no work is in hand.
  [[nodiscard]] virtual bool awaits_idle() const = 0;
  /// Whether the user has been shown the cause of its hold.
  [[nodiscard]] virtual bool has_told_why() const = 0;
};

/// What a guard keeps.
struct Footprint {
  std::size_t files = 0;
  std::size_t records = 0;  ///< Of sessions and holds.
};

/// What a status line shows.
struct Display {
  bool has_own_line = false;
  bool says_blocked = false;
  bool says_holding = false;
};

/// When `ccguard status` expects a window to reach its threshold, and from what.
struct Outlook {
  double points_left = 0;
  double points_per_hour = 0;
  Instant threshold_at;
  Instant resets_at;
};

/// What each of those who tell whether new work is kept back says at one instant.
struct Inspection {
  bool status_blocks = false;
  bool check_blocks = false;
  bool gate_blocks = false;
  bool gate_blocks_background = false;
  bool has_holds = false;
  PerWindow<std::optional<Outlook>> outlooks;
};

/// How often the notify command has been run, for a block's beginning and for its end.
struct Notices {
  std::ptrdiff_t begun = 0;
  std::ptrdiff_t ended = 0;
};

/// Where a result is optional, a guard that prints and starts nothing gives none.
class Guard {
 public:
  virtual ~Guard() = default;

  virtual std::optional<Display> sense(const SensorCall& call, Instant now, IoFault& fault) = 0;
  virtual std::unique_ptr<GateProcess> start_gate(const GateCall& call) = 0;

  /// A command of the user's, or damage to the state. It ignores other incidents. Here an incident
  /// names its session by the id that it has now.
  virtual void undergo(const Incident& incident, Instant now, IoFault& fault) = 0;

  virtual std::optional<Inspection> inspect(Instant /*now*/) { return std::nullopt; }
  virtual std::optional<Notices> notices() { return std::nullopt; }
  [[nodiscard]] virtual Footprint footprint() const = 0;
};

/// Calls the production rules directly. It has no I/O, so no I/O fault strikes it.
std::unique_ptr<Guard> make_rules_guard(const GuardPlan& plan);

/// Sends JSON to the production `ccguard` program over a simulated host.
std::unique_ptr<Guard> make_bytes_guard(const GuardPlan& plan);

}  // namespace ccsim
