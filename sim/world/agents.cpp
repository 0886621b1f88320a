// Subagents: how any agent works, and those that the main loop starts in the background.
#include "sim/world/client.hpp"

namespace ccsim {
namespace {

AgentEnd end_for(Answer answer) {
  if (answer == Answer::stalled) return AgentEnd::stalled;
  if (answer == Answer::lost) return AgentEnd::lost;
  return answer == Answer::client_gone ? AgentEnd::client_gone : AgentEnd::failed;
}

Task<> work_in_background(Client& client, Actor actor, const AgentPlan& plan) {
  const Asker ask = [&client](Actor& asker, std::optional<Trouble> trouble) {
    return request(client, asker, trouble);
  };
  const AgentEnd end = co_await attempt_task(client, actor, plan, std::nullopt, ask);
  const Delivery delivery{.results = end == AgentEnd::result ? 1 : 0,
                          .empty_results = end == AgentEnd::empty ? 1 : 0};
  co_await report_back(client, delivery);
}

}  // namespace

Task<Actor> spawn_agent(Client& client) {
  Actor actor{.agent = ++client.agents_started};
  actor.name = fmt::format("{}/a{}", client.name, actor.agent);
  if (has_mod(client)) {
    const GateCall call{.hook = Hook::spawn};
    co_await ask_gate(client, actor, call);
  }
  co_return actor;
}

Task<AgentEnd> attempt_task(Client& client, Actor& actor, const AgentPlan& plan,
                            std::optional<Trouble> trouble, const Asker& ask) {
  World& world = client.world;
  for (int calls = 0;; ++calls) {
    const bool last = calls == plan.tools;
    if (last && trouble == Trouble::manual_restart) co_return AgentEnd::restarted;
    const std::optional<Trouble> due = last ? trouble : std::nullopt;
    const Answer answer = co_await ask(actor, due);
    if (answer == Answer::stalled) world.witness->on_stall(false);
    if (answer != Answer::answered) co_return end_for(answer);
    if (last) co_return AgentEnd::result;

    const ToolResult tool = co_await call_tool(client, actor, run_command(client, plan.tool_time));
    if (tool.end == ToolEnd::client_gone) co_return AgentEnd::client_gone;
    if (tool.end == ToolEnd::stalled) {
      world.witness->on_stall(true);
      co_return AgentEnd::stalled;
    }
    if (tool.end == ToolEnd::stopped) {
      world.note(actor.name, "recorded as finished, with an empty result");
      world.witness->on_lost_work("a stopped agent was recorded as finished with an empty result");
      co_return AgentEnd::empty;
    }
  }
}

Task<> start_agents(Client& client, const std::vector<AgentPlan>& plans) {
  for (const AgentPlan& plan : plans) {
    Actor actor = co_await spawn_agent(client);
    ++client.in_background;
    client.world.launch(work_in_background(client, std::move(actor), plan));
  }
}

}  // namespace ccsim
