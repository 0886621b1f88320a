#include "guard/wire/hold_format.hpp"

#include "guard/wire/json.hpp"
#include "guard/wire/json_writer.hpp"
#include "guard/wire/names.hpp"

namespace ccguard {

std::string hold_bytes(const Hold& hold) {
  JsonWriter json;
  json.add("pid", hold.pid);
  json.add("session", hold.session_id);
  json.add("project", hold.project);
  json.add("agent", hold.agent);
  json.add("agent_name", hold.agent_name);
  json.add("rule", rule_name(hold.rule));
  json.add("window", window_traits[hold.window].key);
  json.add("since_ms", hold.since);
  json.add("until_ms", hold.until);
  return std::move(json).line();
}

std::optional<Hold> parse_hold(std::string_view bytes) {
  const auto document = JsonDocument::read_or_null(bytes);
  const JsonValue& json = document.root();
  const auto window = window_named(string_of(member(json, "window")));
  const auto since = epoch_milliseconds_of(member(json, "since_ms"));
  const auto until = epoch_milliseconds_of(member(json, "until_ms"));
  if (!window || !since || !until) return std::nullopt;
  return Hold{.pid = pid_of(member(json, "pid")),
              .session_id = text_in(json, "session"),
              .project = text_in(json, "project"),
              .agent = member(json, "agent").is_true(),
              .agent_name = text_in(json, "agent_name"),
              .rule = rule_named(string_of(member(json, "rule"))),
              .window = *window,
              .since = *since,
              .until = *until};
}

}  // namespace ccguard
