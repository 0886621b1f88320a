#include "property_tests/client/tool_calls.hpp"

#include <fmt/format.h>

#include "sim/world/schema.hpp"

namespace ccsim::client {
namespace {

/// A stage is a list of items. An item lists the arguments of `agent()` at each depth.
constexpr std::string_view workflow_prelude = R"(
export const meta = {name: 'scenario', description: 'The stages of a scenario'}
const results = []
const stages = {
  sequence: async items => { for (const [call] of items) results.push(await agent(...call)) },
  parallel: async items => results.push(...await parallel(items.map(([call]) => () => agent(...call)))),
  pipeline: async items => results.push(...await pipeline(items,
    ...items[0].map((_, depth) => (previous, item) => agent(...item[depth])))),
}
)";

Json item_for(const AgentPlan& plan, int depth, const Briefer& brief) {
  Json options = Json::object();
  if (plan.stall_window) options["stallMs"] = plan.stall_window->count();
  Json item = Json::array();
  for (int level = 0; level < depth; ++level) item.push_back(Json::array({brief(plan), options}));
  return item;
}

Json workflow_call(const std::vector<Stage>& stages, const Briefer& brief) {
  std::string script{workflow_prelude.substr(1)};
  for (const Stage& stage : stages) {
    const int depth = stage.kind == StageKind::pipeline ? stage.depth : 1;
    Json items = Json::array();
    for (const AgentPlan& plan : stage.agents) items.push_back(item_for(plan, depth, brief));
    script += fmt::format("await stages.{}({})\n", name_of(stage.kind), ccguard::to_text(items));
  }
  return tool_block("Workflow", {{"script", script + "return results\n"}});
}

}  // namespace

Json command_call(Duration length) {
  // The client refuses a command that starts with a long sleep.
  return tool_block("Bash",
                    {{"command", fmt::format("echo working; sleep {}", in_seconds(length))}});
}

Json agent_call(std::string_view prompt) {
  return tool_block(
      "Agent",
      {{"description", "Do a job"}, {"prompt", prompt}, {"subagent_type", "general-purpose"}});
}

Json wakeup_call() {
  return tool_block(
      "ScheduleWakeup",
      {{"delaySeconds", 60}, {"reason", "To wait"}, {"prompt", wakeup_prompt}, {"noop", false}});
}

std::vector<Json> calls_for(const Step& step, const Briefer& brief) {
  std::vector<Json> calls;
  if (step.kind == StepKind::agents) {
    for (const AgentPlan& plan : step.agents) calls.push_back(agent_call(brief(plan)));
  } else if (step.kind == StepKind::workflow) {
    calls.push_back(workflow_call(step.stages, brief));
  } else if (step.kind == StepKind::wakeup) {
    calls.push_back(wakeup_call());
  } else {
    calls.push_back(command_call(step.tool_time));
  }
  return calls;
}

}  // namespace ccsim::client
