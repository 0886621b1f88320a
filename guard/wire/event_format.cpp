#include "guard/wire/event_format.hpp"

#include <algorithm>
#include <array>

#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr auto event_keys =
    std::to_array<std::string_view>({"hook_event_name", "session_id", "prompt_id", "agent_id",
                                     "prompt", "tool_name", "trigger", "held_since_ms"});

/// A hook's payload does not say who submitted a prompt, but most of the client's own open alike.
constexpr auto client_prompt_openings = std::to_array<std::string_view>(
    {"<task-notification>", "<cross-session-message ", "Your claude.ai usage limit has reset",
     "Your claude.ai usage is available again"});

/// The mod's names for a terminal, Remote Control, a calling program, and an origin it cannot tell.
constexpr auto personal_origins =
    std::to_array<std::string_view>({"composer", "bridge", "sdk", "unclassified"});

/// To refuse one of these would keep work going, or lose its result.
constexpr auto winding_down_tools = std::to_array<std::string_view>(
    {"ScheduleWakeup", "TaskStop", "CronCreate", "CronDelete", "StructuredOutput"});

Point point_of(const Json& payload) {
  const auto name = string_of(member(payload, "hook_event_name"));
  if (name == "PreToolUse") return Point::before_tool;
  if (name == "PostToolUse" || name == "PostToolUseFailure") return Point::after_tool;
  if (name == "PostToolBatch") return Point::after_batch;
  if (name == "AgentSpawn") return Point::agent_spawn;
  if (name == "SessionEnd") return Point::session_end;
  if (name == "PreCompact") {
    return member(payload, "trigger") == "manual" ? Point::manual_compaction
                                                  : Point::auto_compaction;
  }
  // From the mod. Only an automatic compaction has a request at its heels.
  if (name == "Compacted" && member(payload, "trigger") == "auto") return Point::auto_compaction;
  if (name != "UserPromptSubmit") return Point::other;
  const auto prompt = trimmed(string_of(member(payload, "prompt")));
  const auto opens = [&](std::string_view opening) { return prompt.starts_with(opening); };
  return std::ranges::any_of(client_prompt_openings, opens) ? Point::client_prompt
                                                            : Point::typed_prompt;
}

Event event_from(const Json& payload) {
  const auto tool = string_of(member(payload, "tool_name"));
  return {
      .point = point_of(payload),
      .session_id = identifier_of(member(payload, "session_id")),
      .prompt_id = identifier_of(member(payload, "prompt_id")),
      .in_agent = !string_of(member(payload, "agent_id")).empty(),
      .asks_bypass = string_of(member(payload, "prompt")).find(bypass_word) != std::string::npos,
      .winds_down = std::ranges::find(winding_down_tools, tool) != winding_down_tools.end(),
      .held_since = epoch_milliseconds_of(member(payload, "held_since_ms"))};
}

}  // namespace

Result<Event> parse_event(std::string_view text) {
  return parse_selected(text, event_keys).map(event_from);
}

bool is_personal_origin(std::string_view origin) {
  return std::ranges::find(personal_origins, origin) != personal_origins.end();
}

std::string stop_reply(Point point, std::string_view message) {
  if (point == Point::typed_prompt || point == Point::manual_compaction) {
    return to_text({{"decision", "block"}, {"reason", message}}) + '\n';
  }
  Json reply{{"continue", false}, {"stopReason", message}};
  if (point == Point::before_tool) {
    // A denial alone makes the model try again; `continue` alone lets the tool run.
    reply["hookSpecificOutput"] = {
        {"hookEventName", "PreToolUse"},
        {"permissionDecision", "deny"},
        {"permissionDecisionReason",
         "ccguard: not run, as usage has reached the user's threshold."}};
  }
  return to_text(reply) + '\n';
}

std::string_view point_name(Point point) {
  constexpr std::array names{
      "typed_prompt", "client_prompt",     "before_tool",     "after_tool",  "after_batch",
      "agent_spawn",  "manual_compaction", "auto_compaction", "session_end", "script",
      "other"};
  return names.at(static_cast<std::size_t>(point));
}

}  // namespace ccguard
