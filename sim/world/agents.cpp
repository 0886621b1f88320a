// Subagents: how any agent works, and those that the main loop starts in the background.
#include "sim/world/client.hpp"

namespace ccsim {
namespace {

AgentEnd end_for(Answer answer) {
  if (answer == Answer::stalled) return AgentEnd::stalled;
  if (answer == Answer::lost) return AgentEnd::lost;
  return answer == Answer::client_gone ? AgentEnd::client_gone : AgentEnd::failed;
}

Task<AgentEnd> work(Client& client, Actor& actor, const AgentPlan& plan) {
  const Asker ask = [&client](Actor& asker, std::optional<Trouble> trouble) {
    return request_step(client, asker, trouble);
  };
  co_return co_await attempt_task(client, actor, plan, std::nullopt, ask);
}

Task<> work_in_background(Client& client, Actor actor, const AgentPlan& plan) {
  const AgentEnd end = co_await work(client, actor, plan);
  const Delivery delivery{.results = end == AgentEnd::result ? 1 : 0,
                          .empty_results = end == AgentEnd::empty ? 1 : 0,
                          .from = actor.id,
                          .bypassed = actor.bypassed};
  co_await report_back(client, delivery);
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
  return plan.invalid ? ToolCall{.invalid = true} : command(client, plan.tool_time);
}

AgentEnd end_empty(World& world, const Actor& actor) {
  world.note(actor.name, "recorded as finished, with an empty result");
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
              .saw_bypass_word = launch.saw_bypass_word};
  actor.name = fmt::format("{}/a{}", client.name, actor.id.agent);
  const GateCall call{.hook = Hook::agent_start};
  co_await ask_gate(client, actor, call);
  co_return actor;
}

Task<AgentEnd> attempt_task(Client& client, Actor& actor, const AgentPlan& plan,
                            std::optional<Trouble> trouble, const Asker& ask) {
  World& world = client.world;
  for (int calls = 0;; ++calls) {
    const bool last = calls == plan.tools;
    if (last && trouble == Trouble::manual_restart) co_return AgentEnd::restarted;
    const std::optional<Trouble> due = last ? trouble : std::nullopt;
    const int holds = actor.holds;
    const Answer answer = co_await ask(actor, due);
    world.probes.hit("invalid_tool_then_held", plan.invalid && calls > 1 && actor.holds > holds);
    if (answer == Answer::stopped) co_return end_empty(world, actor);
    if (answer == Answer::stalled) world.witness->on_stall(false);
    if (answer != Answer::answered) co_return end_for(answer);
    if (last) co_return AgentEnd::result;

    const std::array call{call_of(client, plan, calls)};
    const ToolResult tool = co_await call_tools(client, actor, call);
    if (tool.end == ToolEnd::client_gone) co_return AgentEnd::client_gone;
    if (tool.end == ToolEnd::stalled) {
      world.witness->on_stall(true);
      co_return AgentEnd::stalled;
    }
    if (tool.end == ToolEnd::stopped) co_return end_empty(world, actor);
  }
}

Task<> start_agent(Client& client, const AgentPlan& plan, Launch launch) {
  Actor actor = co_await spawn_agent(client, launch, Starter::turn);
  ++client.in_background;
  client.world.launch(work_in_background(client, std::move(actor), plan));
}

}  // namespace ccsim
