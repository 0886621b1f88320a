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
  int agent = 0;                         ///< Zero for the main loop.
  std::optional<Duration> stall_window;  ///< Only a workflow agent has one.
  int paid_requests = 0;
  bool gated = false;
  bool blocked = false;  ///< The gate has refused or stopped it.
};

/// What background work hands to the main loop.
struct Delivery {
  int results = 0;
  int empty_results = 0;
  int null_results = 0;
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
  [[nodiscard]] bool headless() const { return plan.kind == SessionKind::headless; }

  World& world;
  const SessionPlan& plan;
  int index;
  Random random;
  std::string name;
  std::vector<TurnEnd> turn_ends;
  std::optional<int> exit_code;  ///< Once the process has ended.

  Instant started_at;
  Response latest;
  Duration api_time{};
  bool status_line_due = false;

  bool busy = false;  ///< A turn is running.
  int turn = 0;
  int typed_prompts = 0;
  int agents_started = 0;
  int in_background = 0;
  std::vector<Delivery> reports;   ///< Waiting to be submitted as prompts.
  Delivery unread;                 ///< In the conversation, not yet sent to the model.
  std::optional<Journal> journal;  ///< Of the last workflow that ended.
  Signal changed;
};

// status_line.cpp
[[nodiscard]] bool has_mod(const Client& client);
void start_status_line(Client& client);
/// Takes in a response's limits, and tells the sensor as the mod and the status line would.
void receive(Client& client, const Response& response, const Actor& actor, Instant requested_at);

// hooks.cpp
enum class HookEnd : std::uint8_t { replied, timed_out, stalled, escaped, client_gone };
struct HookResult : Reply {
  HookEnd end = HookEnd::replied;
};
/// Runs the gate, for as long as it holds. The rest of `call` is filled in from the session.
Task<HookResult> ask_gate(Client& client, Actor& actor, GateCall call);

// requests.cpp
enum class Answer : std::uint8_t { answered, wall, failed, stalled, lost, client_gone };
Response read_limits(Client& client);
/// One model request, with the client's own retries.
Task<Answer> request(Client& client, Actor& actor, std::optional<Trouble> trouble = std::nullopt);
/// Whether the session may wait for the wall to fall, and until when.
std::optional<Instant> waitable_reset(Client& client, Version needed);
/// False if waiting is turned off meanwhile.
Task<bool> await_reset(Client& client, Instant reset);

// tools.cpp
enum class ToolEnd : std::uint8_t { ran, refused, stopped, stalled, escaped, client_gone };
struct ToolResult {
  ToolEnd end = ToolEnd::ran;
  bool ran = false;  ///< It may have, whatever came after.
};
/// One tool call between its hooks.
Task<ToolResult> call_tool(Client& client, Actor& actor, Task<> tool, bool wakeup = false);
Task<> run_command(Client& client, Duration length);

// agents.cpp
enum class AgentEnd : std::uint8_t { result, empty, failed, stalled, lost, restarted, client_gone };
/// Passes `agent.spawn`, where the mod runs.
Task<Actor> spawn_agent(Client& client);
/// One attempt at an agent's task. `ask` makes each request, so that a workflow can pause it.
using Asker = std::function<Task<Answer>(Actor&, std::optional<Trouble>)>;
Task<AgentEnd> attempt_task(Client& client, Actor& actor, const AgentPlan& plan,
                            std::optional<Trouble> trouble, const Asker& ask);
Task<> start_agents(Client& client, const std::vector<AgentPlan>& plans);

// workflow.cpp
Task<> start_workflow(Client& client, const Step& step);

// main_loop.cpp
/// The work of a planned turn that is still to do.
struct Progress {
  std::span<const Step> steps;
  int calls_made = 0;  ///< Of the first step.
};
/// Submits a prompt and sees it through, across the wall too.
Task<TurnEnd> converse(Client& client, Author author, bool bypass, Progress& progress);
/// Ends a piece of background work: hands its result to the main loop.
Task<> report_back(Client& client, Delivery delivery);

// user.cpp
Task<> use_session(Client& client);

}  // namespace ccsim
