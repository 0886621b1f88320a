#include "guard/wire/event_format.hpp"

#include <algorithm>
#include <array>

#include "guard/wire/json_writer.hpp"
#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

/// A hook's payload does not say who submitted a prompt, but most of the client's own open alike.
constexpr auto client_prompt_openings = std::to_array<std::string_view>(
    {"<task-notification>", "<cross-session-message ", "Your claude.ai usage limit has reset",
     "Your claude.ai usage is available again"});

/// The mod's names for a terminal, Remote Control, a calling program, and an origin it cannot tell.
constexpr auto personal_origins =
    std::to_array<std::string_view>({"composer", "bridge", "sdk", "unclassified"});

/// Nobody types these, but they carry on what a person began. "later" is from `/guard later`.
constexpr auto carried_on_origins =
    std::to_array<std::string_view>({"auto-continuation", "slack-ping", "later"});

/// With no origin, as from a hook, the person has the benefit of the doubt.
Initiator initiator_of(std::string_view origin) {
  if (origin == "task-notification") return Initiator::report;
  const bool is_persons = origin.empty() || is_personal_origin(origin) ||
                          std::ranges::count(carried_on_origins, origin) > 0;
  return is_persons ? Initiator::person : Initiator::automation;
}

template <class T>
struct Named {
  std::string_view name;
  T value;
};

template <class T, std::size_t size>
T look_up(const std::array<Named<T>, size>& table, std::string_view name, T otherwise) {
  const auto found = std::ranges::find(table, name, &Named<T>::name);
  return found == table.end() ? otherwise : found->value;
}

constexpr auto tool_kinds = std::to_array<Named<ToolKind>>({
    // To refuse one of these would keep work going, or lose its result.
    {"ScheduleWakeup", ToolKind::winds_down},
    {"TaskStop", ToolKind::winds_down},
    {"CronCreate", ToolKind::winds_down},
    {"CronDelete", ToolKind::winds_down},
    {"StructuredOutput", ToolKind::winds_down},
    {"WebFetch", ToolKind::asks_model},
    {"WebSearch", ToolKind::asks_model},
    {"Agent", ToolKind::starts_agent},
    {"Workflow", ToolKind::starts_workflow},
});

/// Prompts and compactions are told apart further below.
constexpr auto event_points = std::to_array<Named<Point>>({
    {"UserPromptSubmit", Point::typed_prompt},
    {"PreToolUse", Point::before_tool},
    {"PostToolUse", Point::after_tool},
    {"PostToolUseFailure", Point::after_tool},
    {"PostToolBatch", Point::after_batch},
    {"PreCompact", Point::auto_compaction},
    {"SubagentStart", Point::agent_start},
    {"SessionEnd", Point::session_end},
    {"ModPrompt", Point::typed_prompt},
    {"ModStep", Point::request},
    {"ModSideRequest", Point::side_request},
    {"ModCommand", Point::command},
    {"ModTool", Point::before_tool},
    {"ModCompaction", Point::auto_compaction},
    {"ModTurnEnd", Point::turn_end},
});

/// The commands that make a request and submit no prompt. One that does so only now and then, from
/// its dialog, is left to run: its request is a side request.
bool makes_request(std::string_view command, std::string_view arguments) {
  if (command == "btw" || command == "subtask") return !arguments.empty();
  if (command == "rename") return arguments.empty();  // The model makes up a name.
  return command == "compact" || command == "recap";
}

Point point_of(const JsonValue& payload, std::string_view prompt) {
  const Point point =
      look_up(event_points, string_of(member(payload, "hook_event_name")), Point::other);
  const auto trigger = string_of(member(payload, "trigger"));
  if (point == Point::auto_compaction && trigger == "manual") {
    return Point::manual_compaction;
  }
  // One that is made ahead of time can be made when it is needed.
  if (point == Point::auto_compaction && trigger == "precompute") {
    return Point::side_request;
  }
  if (point == Point::command && !makes_request(string_of(member(payload, "command")), prompt)) {
    return Point::other;
  }
  if (point != Point::typed_prompt) return point;
  const auto opens = [&](std::string_view opening) { return prompt.starts_with(opening); };
  const auto origin = string_of(member(payload, "origin"));
  const bool is_clients = std::ranges::any_of(client_prompt_openings, opens) ||
                          (!origin.empty() && !is_personal_origin(origin));
  return is_clients ? Point::client_prompt : point;
}

/// A report names its task and the call that started it, before any text of the agent's own.
std::vector<std::string> reported_in(std::string_view prompt) {
  std::vector<std::string> ids;
  for (const std::string_view tag : {"<task-id>", "<tool-use-id>"}) {
    const auto at = prompt.substr(0, prompt.find("<status>")).find(tag);
    if (at == std::string_view::npos) continue;
    const auto rest = prompt.substr(at + tag.size());
    ids.push_back(identifier_in(rest.substr(0, rest.find('<'))));
  }
  return ids;
}

}  // namespace

Event event_from(const JsonValue& payload) {
  const auto text = [&](std::string_view key) { return string_of(member(payload, key)); };
  const auto id = [&](std::string_view key) { return identifier_of(member(payload, key)); };
  const auto prompt = trimmed(text("prompt"));
  const Point point = point_of(payload, prompt);
  return {
      .point = point,
      .asker = text("hook_event_name").starts_with("Mod") ? Asker::mod : Asker::hook,
      .session_id = id("session_id"),
      .prompt_id = id("prompt_id"),
      .asks_bypass =
          point != Point::client_prompt && (prompt.find(bypass_word) != std::string::npos ||
                                            member(payload, "asks_bypass").is_true()),
      .joins_turn = member(payload, "joins_turn").is_true(),
      // A loop goes on only if its first turn gets as far as scheduling the next.
      .runs_by_itself = (!text("origin").empty() && !is_personal_origin(text("origin"))) ||
                        text("command") == "loop",
      .reported = point == Point::client_prompt ? reported_in(prompt) : std::vector<std::string>{},
      .initiator = initiator_of(text("origin")),
      .reported_initiator = initiator_of(text("reports_on")),
      .agent_id = id("agent_id"),
      .started_by = id("started_by"),
      .in_workflow = text("agent_type") == "workflow-subagent",
      .agent_name = id(payload.contains("agent_name") ? "agent_name" : "agent_type"),
      .tool = look_up(tool_kinds, text("tool_name"), ToolKind::plain),
      .call_id = id("tool_use_id"),
      .work_in_hand = member(payload, "work_in_hand").is_true(),
      .held_since = epoch_milliseconds_of(member(payload, "held_since_ms"))};
}

Result<Event> parse_event(std::string_view text) {
  return JsonDocument::read_selected(text, event_keys).map([](const JsonDocument& payload) {
    return event_from(payload.root());
  });
}

bool is_personal_origin(std::string_view origin) {
  return std::ranges::find(personal_origins, origin) != personal_origins.end();
}

std::vector<std::string_view> spending_tools() {
  std::vector<std::string_view> names;
  for (const auto& [name, kind] : tool_kinds) {
    if (kind != ToolKind::winds_down) names.push_back(name);
  }
  return names;
}

std::string stop_reply(Point point, std::string_view message) {
  JsonWriter reply;
  if (point == Point::typed_prompt || point == Point::manual_compaction) {
    reply.add("decision", "block");
    reply.add("reason", message);
  } else {
    reply.add("continue", false);
    reply.add("stopReason", message);
  }
  if (point == Point::before_tool) {
    // A denial alone makes the model try again; `continue` alone lets the tool run.
    reply.add_object("hookSpecificOutput", [&] {
      reply.add("hookEventName", "PreToolUse");
      reply.add("permissionDecision", "deny");
      reply.add("permissionDecisionReason",
                "ccguard: not run, as usage has reached the user's threshold.");
    });
  }
  return std::move(reply).line();
}

std::string note_reply(Point point, std::string_view note) {
  const Point named = point == Point::client_prompt ? Point::typed_prompt : point;
  JsonWriter reply;
  reply.add_object("hookSpecificOutput", [&] {
    reply.add("hookEventName", std::ranges::find(event_points, named, &Named<Point>::value)->name);
    reply.add("additionalContext", note);
  });
  return std::move(reply).line();
}

std::string mod_reply(Action action, std::string_view message, std::string_view label) {
  JsonWriter reply;
  reply.add("action", action_name(action));
  if (!message.empty()) reply.add("message", message);
  if (!label.empty()) reply.add("label", label);
  return std::move(reply).line();
}

std::string_view point_name(Point point) {
  constexpr std::array names{"typed_prompt",      "client_prompt",   "request",     "side_request",
                             "command",           "before_tool",     "after_tool",  "after_batch",
                             "manual_compaction", "auto_compaction", "agent_start", "turn_end",
                             "session_end",       "script",          "other"};
  static_assert(names.size() == static_cast<std::size_t>(Point::other) + 1);
  return names.at(static_cast<std::size_t>(point));
}

std::string_view action_name(Action action) {
  constexpr std::array names{"pass", "stop", "hold", "end_run"};
  return names.at(static_cast<std::size_t>(action));
}

}  // namespace ccguard
