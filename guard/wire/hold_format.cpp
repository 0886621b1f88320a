#include "guard/wire/hold_format.hpp"

#include <algorithm>
#include <climits>

#include "guard/wire/json.hpp"

namespace ccguard {

std::string hold_bytes(const Hold& hold) {
  return to_text({{"pid", hold.pid},
                  {"session", hold.session_id},
                  {"project", hold.project},
                  {"agent", hold.agent},
                  {"window", window_traits[hold.window].key},
                  {"since_ms", hold.since.time_since_epoch().count()},
                  {"until_ms", hold.until.time_since_epoch().count()}}) +
         '\n';
}

std::optional<Hold> parse_hold(std::string_view bytes) {
  const Json json = parse_json(bytes).value_or(Json{});
  const auto* const window = std::ranges::find(all_windows, string_of(member(json, "window")),
                                               [](Window each) { return window_traits[each].key; });
  const auto since = epoch_milliseconds_of(member(json, "since_ms"));
  const auto until = epoch_milliseconds_of(member(json, "until_ms"));
  if (window == all_windows.end() || !since || !until) return std::nullopt;
  return Hold{.pid = static_cast<int>(number_between(member(json, "pid"), 1, INT_MAX).value_or(0)),
              .session_id = std::string{string_of(member(json, "session"))},
              .project = std::string{string_of(member(json, "project"))},
              .agent = member(json, "agent") == true,
              .window = *window,
              .since = *since,
              .until = *until};
}

}  // namespace ccguard
