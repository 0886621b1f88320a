// Subagents: how any agent works, and those that the main loop starts in the background.
#include "sim/world/client.hpp"

namespace ccsim {
namespace {

AgentEnd end_for(Answer answer) {
  if (answer == Answer::stalled) return AgentEnd::stalled;
  if (answer == Answer::lost) return AgentEnd::lost;
  if (answer == Answer::escaped) return AgentEnd::escaped;
  return answer == Answer::client_gone ? AgentEnd::client_gone : AgentEnd::failed;
}

Task<AgentEnd> work(Client& client, Actor& actor, const AgentPlan& plan) {
  const Asker ask = [&client](Actor& asker, std::optional<Trouble> trouble) {
    return request_step(client, asker, trouble);
  };
  const AgentEnd end = co_await attempt_task(client, actor, plan, std::nullopt, ask);
  note_end(client, actor, end);
  co_return end;
}

Delivery delivery_of(const Actor& actor, AgentEnd end) {
  return {.results = end == AgentEnd::result ? 1 : 0,
          .empty_results = end == AgentEnd::empty ? 1 : 0,
          .from = actor.id,
          .bypassed = actor.bypassed,
          .planned = actor.planned,
          .lineage = actor.lineage};
}

Task<> work_in_background(Client& client, Actor actor, const AgentPlan& plan) {
  const AgentEnd end = co_await work(client, actor, plan);
  co_await report_back(client, delivery_of(actor, end));
}

Task<> start_agent(Client& client, Actor& caller, const AgentPlan& plan, Launch launch) {
  Actor actor = co_await spawn_agent(client, launch, Starter::turn);
  if (!plan.foreground) {
    ++client.in_background;
    client.world.launch(work_in_background(client, std::move(actor), plan));
    co_return;
  }
  actor.in_foreground = true;
  const AgentEnd end = co_await work(client, actor, plan);
  caller.was_interrupted |= end == AgentEnd::escaped;
  client.unread.push_back(delivery_of(actor, end));
}

/// An agent's own agent, which it waits for.
Task<> delegate(Client& client, Duration tool_time, Launch launch) {
  Actor actor = co_await spawn_agent(client, launch, Starter::agent);
  const AgentPlan plan{.tools = 1, .tool_time = tool_time};
  co_await work(client, actor, plan);
}

ToolCall call_of(Client& client, const AgentPlan& plan, int calls_made) {
  if (plan.delegates && calls_made == 0) {
    return {.tool = Tool::agent,
            .run = std::bind_front(delegate, std::ref(client), plan.tool_time)};
  }
  return plan.invalid ? ToolCall{.invalid = true} : command(client, plan.tool_time, plan.failing);
}

AgentEnd end_empty(World& world) {
  world.witness->on_lost_work("a stopped agent was recorded as finished with an empty result");
  return AgentEnd::empty;
}

}  // namespace

Task<Actor> spawn_agent(Client& client, Launch launch, Starter starter) {
  // Without the mod, only what a turn starts by itself can be traced to that turn.
  if (starter != Starter::turn && !has_mod(client) && client.had_bypass) {
    launch.bypassed = Certainty::maybe;
  }
  Actor actor{.id = {++client.agents_started, launch.tool_use, starter == Starter::workflow},
              .bypassed = launch.bypassed,
              .passes_bypass_on = launch.bypassed,
              .saw_bypass_word = launch.saw_bypass_word,
              .planned = launch.planned,
              .lineage = launch.lineage};
  actor.lineage.in_workflow |= starter == Starter::workflow;
  actor.name = fmt::format("{}/a{}", client.name, actor.id.agent);
  constexpr std::array<std::string_view, 3> starters{"the turn", "an agent", "a workflow"};
  client.world.note(actor.name, "starts, for {}", starters.at(static_cast<std::size_t>(starter)));
  const GateCall call{.hook = Hook::agent_start};
  co_await ask_gate(client, actor, call);
  co_return actor;
}

Task<AgentEnd> attempt_task(Client& client, Actor& actor, const AgentPlan& plan,
                            std::optional<Trouble> trouble, const Asker& ask) {
  World& world = client.world;
  for (int calls = 0;;) {
    const bool last = calls == plan.tools;
    if (last && trouble == Trouble::manual_restart) co_return AgentEnd::restarted;
    const std::optional<Trouble> due = last ? trouble : std::nullopt;
    const int holds = actor.holds;
    const Answer answer = co_await ask(actor, due);
    world.probes.hit("invalid_tool_then_held", plan.invalid && calls > 1 && actor.holds > holds);
    if (answer == Answer::stopped) co_return end_empty(world);
    if (answer == Answer::stalled) world.witness->on_stall(false);
    if (answer != Answer::answered) co_return end_for(answer);
    if (last) co_return AgentEnd::result;

    std::array call{call_of(client, plan, calls)};
    call.front().is_repeat = calls < actor.calls_made;
    const ToolEnd tool = co_await call_tools(client, actor, call);
    if (call.front().is_done) actor.calls_made = std::max(actor.calls_made, ++calls);
    if (tool == ToolEnd::escaped) co_return AgentEnd::escaped;
    if (tool == ToolEnd::client_gone) co_return AgentEnd::client_gone;
    if (tool == ToolEnd::stalled) {
      world.witness->on_stall(true);
      co_return AgentEnd::stalled;
    }
    if (tool == ToolEnd::stopped) co_return end_empty(world);
  }
}

void note_end(Client& client, const Actor& actor, AgentEnd end) {
  constexpr std::array<std::string_view, 8> endings{
      "ends with its result",
      "is recorded as finished, with an empty result",
      "fails for good: an API error, or the wall",
      "fails for good: its last attempt stalled",
      "fails for good: its last attempt lost its reply",
      "fails for good: its last attempt was restarted",
      "is interrupted",
      "ends with its run"};
  client.world.note(actor.name, "{}", endings.at(static_cast<std::size_t>(end)));
  if (end != AgentEnd::result && end != AgentEnd::empty) client.world.cut_short(actor.planned);
}

ToolCall agent_call(Client& client, Actor& caller, const AgentPlan& plan) {
  return {.tool = Tool::agent,
          .run = std::bind_front(start_agent, std::ref(client), std::ref(caller), std::cref(plan)),
          .runs_beside = plan.foreground};
}

}  // namespace ccsim
