#include "property_tests/client/drivable.hpp"

#include <algorithm>

namespace ccsim::client {
namespace {

using ccguard::failure;

/// A list of what works, so that a field or a value that is added to scenarios is refused at first.
constexpr auto driven_fields =
    std::to_array<std::string_view>({"account",   "five_hour",   "seven_day",
                                     "used",      "resets_in",   "cost",
                                     "fastest",   "slowest",     "guard",
                                     "installed", "mode",        "max_age",
                                     "max_hold",  "client",      "mod",
                                     "route",     "concurrency", "timeouts",
                                     "stall",     "byte_idle",   "unstreamed_retry",
                                     "sessions",  "kind",        "turns",
                                     "bypass",    "steps",       "times",
                                     "tool_time", "agents",      "stall_window",
                                     "troubles",  "tools",       "stages",
                                     "depth"});
constexpr auto driven_choices = std::to_array<std::string_view>(
    {"wait", "observe", "base_url", "headless", "wakeup", "agents", "workflow", "compact",
     "parallel", "pipeline", "no_headers", "no_bytes", "pings_only"});

/// The JSON leaves out each field that has its default.
Result<> check_fields(const Json& json, const std::string& place) {
  if (json.is_string() && std::ranges::count(driven_choices, ccguard::string_of(json)) == 0) {
    return failure("{}: the harness cannot drive {}", place, json.dump());
  }
  if (!json.is_structured()) return {};
  for (const auto& [key, value] : json.items()) {
    const auto inner = json.is_array()
                           ? fmt::format("{}[{}]", place, key)
                           : fmt::format("{}{}{}", place, place.empty() ? "" : ".", key);
    if (json.is_object() && std::ranges::count(driven_fields, key) == 0) {
      return failure("{}: the harness cannot drive this", inner);
    }
    if (auto checked = check_fields(value, inner); !checked) return checked;
  }
  return {};
}

}  // namespace

Result<> check_drivable(const Scenario& scenario) {
  if (scenario.sessions.size() != 1) return failure("sessions: the harness drives exactly one");
  if (scenario.client.route != Route::base_url) {
    return failure("client.route: the client reaches the mock by base_url");
  }
  if (scenario.account.fastest != scenario.account.slowest) {
    return failure("account.slowest: the mock's latency is fixed, so it must equal fastest");
  }
  Json json = json_of(scenario);
  for (const char* key : {"about", "real_client", "expect"}) json.erase(key);
  return check_fields(json, "");
}

}  // namespace ccsim::client
