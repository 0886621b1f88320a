#include "guard/wire/hold_format.hpp"

#include <algorithm>

#include "guard/wire/json.hpp"
#include "guard/wire/json_writer.hpp"

namespace ccguard {

std::string hold_bytes(const Hold& hold) {
  JsonWriter json;
  json.add("pid", hold.pid);
  json.add("session", hold.session_id);
  json.add("project", hold.project);
  json.add("agent", hold.agent);
  json.add("window", window_traits[hold.window].key);
  json.add("since_ms", hold.since);
  json.add("until_ms", hold.until);
  return std::move(json).line();
}

std::optional<Hold> parse_hold(std::string_view bytes) {
  const auto document = JsonDocument::read_or_null(bytes);
  const JsonValue& json = document.root();
  const auto* const window = std::ranges::find(all_windows, string_of(member(json, "window")),
                                               [](Window each) { return window_traits[each].key; });
  const auto since = epoch_milliseconds_of(member(json, "since_ms"));
  const auto until = epoch_milliseconds_of(member(json, "until_ms"));
  if (window == all_windows.end() || !since || !until) return std::nullopt;
  return Hold{.pid = pid_of(member(json, "pid")),
              .session_id = std::string{string_of(member(json, "session"))},
              .project = std::string{string_of(member(json, "project"))},
              .agent = member(json, "agent").is_true(),
              .window = *window,
              .since = *since,
              .until = *until};
}

}  // namespace ccguard
