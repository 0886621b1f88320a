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

Json sample_of(const Json& schema) {
  using ccguard::member;
  for (const char* key : {"enum", "anyOf", "oneOf"}) {
    const Json& choices = member(schema, key);
    if (!choices.empty()) return key[0] == 'e' ? choices.front() : sample_of(choices.front());
  }
  const Json& type = member(schema, "type");
  if (type == "boolean") return false;
  if (type == "number" || type == "integer") return std::max(member(schema, "minimum"), Json(1));
  if (type == "array") {
    return Json::array_t(schema.value("minItems", 1U), sample_of(member(schema, "items")));
  }
  // In a test's own network nothing listens there.
  if (type != "object") return member(schema, "format") == "uri" ? "https://127.0.0.1/" : "sample";
  Json object = Json::object();
  for (const Json& key : member(schema, "required")) {
    object[key.get<std::string>()] =
        sample_of(member(member(schema, "properties"), ccguard::string_of(key)));
  }
  return object;
}

}  // namespace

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

Json command_call(std::string_view mark, Duration length, Effect effect) {
  // The client refuses a command that starts with a long sleep.
  return tool_block(
      "Bash", {{"command", fmt::format("true; sleep {}; {} {}{}", in_seconds(length),
                                       effect == Effect::only_reads ? "echo" : "touch", mark,
                                       effect == Effect::writes_and_fails ? "; exit 3" : "")}});
}

Json invalid_call() {
  return tool_block("Edit",
                    {{"file_path", "/no/such/file"}, {"old_string", "old"}, {"new_string", "new"}});
}

Json search_call(std::string_view query) {
  return tool_block("WebSearch", {{"query", query}});
}

Json agent_call(std::string_view prompt, bool foreground) {
  Json input{{"description", "Do a job"}, {"prompt", prompt}, {"subagent_type", "general-purpose"}};
  if (foreground) input["run_in_background"] = false;
  return tool_block("Agent", std::move(input));
}

Json wakeup_call() {
  return tool_block(
      "ScheduleWakeup",
      {{"delaySeconds", 60}, {"reason", "To wait"}, {"prompt", wakeup_prompt}, {"noop", false}});
}

Json named_call(const std::string& name, const Json& tools) {
  for (const Json& tool : tools) {
    if (tool.at("name") == name) return tool_block(name, sample_of(tool.at("input_schema")));
  }
  return tool_block(name, Json::object());
}

}  // namespace ccsim::client
