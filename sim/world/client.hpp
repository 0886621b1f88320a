#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/world/world.hpp"

// The model of one Claude Code session. docs/model.md says which parts are measured.
namespace ccsim {

/// The main loop for the length of a turn, or an agent.
struct Actor {
  std::string name;
  TaskId id;
  std::optional<Duration> stall_window;  ///< Only a workflow agent has one.
  Certainty bypassed = Certainty::no;
  Certainty passes_bypass_on = Certainty::no;  ///< To the agents that it starts.
  bool saw_bypass_word = false;  ///< In the prompt that led to it, whoever wrote that.
  Planned planned;
  Author author = Author::person;  ///< Of a turn.
  Lineage lineage;                 ///< As in a `GateCall`.
  bool is_beside_turn = false;     ///< `/btw`, or a side request.
  bool is_aside = false;           ///< It is beside any conversation.
  bool in_foreground = false;      ///< An agent that the main loop waits for.
  bool was_interrupted = false;    ///< By Esc, in such an agent.
  int calls_made = 0;              ///< By the attempt of an agent's that got furthest.
  int paid_requests = 0;
  int holds = 0;
  bool gated = false;
  bool blocked = false;  ///< The gate has refused or stopped it.
  bool faulted = false;  ///< A fault struck the last gate that it asked.
};

/// What background work hands to the main loop.
struct Delivery {
  int results = 0;
  int empty_results = 0;
  int null_results = 0;
  TaskId from;
  Certainty bypassed = Certainty::no;
  Planned planned;
  Lineage lineage;
};

/// The tool call that starts an agent or a workflow.
struct Launch {
  int tool_use = 0;
  bool saw_bypass_word = false;
  Certainty bypassed = Certainty::no;
  Planned planned;
  Lineage lineage;
};

/// An agent of a workflow: its stage, its place there, and its depth in a pipeline.
using AgentKey = std::array<int, 3>;

/// What a resume goes by.
struct Journal {
  const std::vector<Stage>* script = nullptr;
  std::vector<AgentKey> started;  ///< In order.
  std::set<AgentKey> completed;
};

struct Client {
  Client(World& shared, const SessionPlan& own_plan, int number, Random stream)
      : world{shared},
        plan{own_plan},
        index{number},
        random{stream},
        name{fmt::format("s{}", number + 1)},
        turn_ends(own_plan.turns.size()) {}

  [[nodiscard]] const ClientPlan& setup() const { return world.scenario.client; }
  /// Draws nothing without a lag, and then does not wait.
  [[nodiscard]] Task<> dawdle() {
    if (setup().lag > 0s) co_await world.scheduler.sleep(random.between(0s, setup().lag));
  }
  [[nodiscard]] bool headless() const { return plan.kind == SessionKind::headless; }
  [[nodiscard]] Provider& provider() const { return world.provider(plan.payer()); }
  [[nodiscard]] bool has_work_in_hand() const { return requests_in_flight + tools_running > 0; }

  World& world;
  const SessionPlan& plan;
  int index;
  Random random;
  std::string name;
  std::vector<TurnEnd> turn_ends;
  std::optional<int> exit_code;  ///< Once the process has ended.
  std::size_t first_turn = 0;    ///< The place of its first planned turn in the outcome.

  int session_id = index;
  int process = index;
  std::optional<int> cleared_from;
  bool work_outlived_clear = false;
  Instant started_at;
  Response latest;
  Duration api_time{};
  int responses = 0;
  bool status_line_due = false;

  bool busy = false;  ///< A turn is running.
  int turn = 0;
  Author author = Author::person;  ///< Of the latest turn.
  TurnKind typed = TurnKind::prompt;
  bool wakeup_is_set = false;
  bool had_bypass = false;
  int typed_prompts = 0;
  int tool_uses = 0;
  int requests_in_flight = 0;
  int tools_running = 0;
  bool is_ending = false;  ///< A gate waits for the work in hand.
  int agents_started = 0;
  int in_background = 0;
  std::vector<Delivery> reports;   ///< Waiting to be submitted as prompts.
  std::vector<Delivery> unread;    ///< In the conversation, not yet sent to the model.
  std::optional<Journal> journal;  ///< Of the last workflow that ended.
  Signal changed;
};

// status_line.cpp
[[nodiscard]] bool has_mod(const Client& client);
void start_status_line(Client& client);
void trigger_status_line(Client& client);
/// Takes in a response's limits, and tells the sensor as the mod and the status line would.
void receive(Client& client, const Response& response, const Actor& actor, Instant requested_at,
             std::optional<Tokens> tokens = std::nullopt);
/// Takes in the limits of a response that is no step, and that the mod does not report.
void receive_unreported(Client& client, const Response& response);

// hooks.cpp
enum class HookEnd : std::uint8_t { replied, timed_out, stalled, escaped, client_gone };
struct HookResult : Reply {
  HookEnd end = HookEnd::replied;
};
/// Fills in what `call` says of the session, and of who asks.
GateCall from_session(const Client& client, const Actor& actor, GateCall call);
/// Runs the gate, for as long as it holds. An event of the mod's passes where there is none.
Task<HookResult> ask_gate(Client& client, Actor& actor, GateCall call);
/// Counts a request or a tool as over, which a run's end may be waiting for.
void finish_work(Client& client, int& count);

// requests.cpp
enum class Answer : std::uint8_t {
  answered,
  wall,
  failed,
  stalled,
  lost,
  client_gone,
  stopped,
  escaped,
};
Response read_limits(Client& client);
/// One model request, with the client's own retries.
Task<Answer> request(Client& client, Actor& actor, std::optional<Trouble> trouble = std::nullopt);
/// The same for a step of the main loop or of an agent, which passes the mod's gate first.
Task<Answer> request_step(Client& client, Actor& actor,
                          std::optional<Trouble> trouble = std::nullopt);
/// A request that is no step: that of a tool, a command or the client itself. It is tried once.
Task<Answer> request_aside(Client& client, Actor& actor);
/// Whether the session may wait for the wall to fall, and until when.
std::optional<Instant> waitable_reset(Client& client, Version needed);
/// False if waiting is turned off meanwhile.
Task<bool> await_reset(Client& client, Instant reset);

// tools.cpp
struct ToolCall {
  Tool tool = Tool::command;
  bool invalid = false;  ///< It fails validation.
  std::function<Task<>(Launch)> run;
  bool fails = false;
  bool runs_beside = false;  ///< At the same time as its neighbours that do so too.
  bool is_repeat = false;    ///< An earlier attempt of the agent's has made it.
  bool is_done = false;      ///< The model will not make it again.
};
enum class ToolEnd : std::uint8_t { goes_on, stopped, stalled, escaped, client_gone };
/// Those tool calls of a response that are not done, each between its hooks.
Task<ToolEnd> call_tools(Client& client, Actor& actor, std::span<ToolCall> calls);
/// The run of a tool that spends nothing.
Task<> take_time(Client& client, Duration length);
ToolCall command(Client& client, Duration length, bool fails);

// agents.cpp
enum class AgentEnd : std::uint8_t {
  result,
  empty,
  failed,
  stalled,
  lost,
  restarted,
  escaped,
  client_gone
};
enum class Starter : std::uint8_t { turn, agent, workflow };
Task<Actor> spawn_agent(Client& client, Launch launch, Starter starter);
/// One attempt at an agent's task. `ask` makes each request, so that a workflow can pause it.
using Asker = std::function<Task<Answer>(Actor&, std::optional<Trouble>)>;
Task<AgentEnd> attempt_task(Client& client, Actor& actor, const AgentPlan& plan,
                            std::optional<Trouble> trouble, const Asker& ask);
/// Puts the end of its last attempt on the timeline, and in the outcome if that has lost work.
void note_end(Client& client, const Actor& actor, AgentEnd end);
/// The main loop's call of the Agent tool.
ToolCall agent_call(Client& client, Actor& caller, const AgentPlan& plan);

// workflow.cpp
Task<> start_workflow(Client& client, const Step& step, Launch launch);

// main_loop.cpp
/// The work of a planned turn that is still to do.
struct Progress {
  std::span<const Step> steps;
  int calls_made = 0;      ///< Of the first step.
  std::vector<bool> done;  ///< The tool calls of its latest response, if some are left.
  Planned planned;
};
struct Prompt {
  Author author = Author::person;
  TurnKind typed = TurnKind::prompt;
  bool bypass = false;
};
/// Submits a prompt and sees it through, across the wall too.
Task<TurnEnd> converse(Client& client, Prompt prompt, Progress& progress);
/// Nothing if the turn goes on.
std::optional<TurnEnd> turn_end_for(const HookResult& hook);
std::optional<TurnEnd> turn_end_for(Answer answer);
void begin_turn(Client& client, Prompt prompt);
/// The mod's event `mods`, and then the hook.
Task<std::optional<TurnEnd>> pass_gates(Client& client, Actor& actor, GateCall call, Hook mods);
/// Ends a piece of background work: hands its result to the main loop.
Task<> report_back(Client& client, Delivery delivery);

// commands.cpp
/// `/btw` starts no turn, and waits for none.
Task<TurnEnd> ask_by_the_way(Client& client, bool bypass);
/// A command that does nothing.
Task<TurnEnd> run_idle_command(Client& client);
Task<TurnEnd> compact_by_hand(Client& client);
/// The process goes on with its readings and its background work, under a new session id.
Task<> clear_conversation(Client& client);
/// A new process takes the session up, with its id and its cost, and with no readings.
Task<> quit_and_resume(Client& client);

// user.cpp
Task<> use_session(Client& client);

}  // namespace ccsim
