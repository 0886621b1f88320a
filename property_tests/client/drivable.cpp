#include "property_tests/client/drivable.hpp"

#include <algorithm>

namespace ccsim::client {
namespace {

using ccguard::failure;

/// A list of what works, so that a field or a value that is added to scenarios is refused at first.
constexpr std::string_view driven_fields =
    " account second_login five_hour seven_day used resets_in cost fastest slowest"
    " guard installed mode max_age max_hold"
    " headroom budget_five_hour budget_seven_day release wind_down weight batch"
    " client mod route concurrency timeouts stall byte_idle unstreamed_retry own_hooks"
    " sessions kind entrypoint credential start turns after bypass when_blocked ticks"
    " steps times tool_time also together agents stages depth"
    " tools stall_window troubles invalid failing delegates foreground"
    " incidents at act length window percent session ";
constexpr std::string_view driven_choices =
    " wait observe base_url headless background ide desktop sdk second_login seven_day"
    " btw shell loop clear resume compact command retry bypass"
    " wakeup agents workflow invalid fetch reply failing named parallel pipeline"
    " no_headers no_bytes pings_only off on forget set_threshold uninstall escape ";

bool is_among(std::string_view words, std::string_view word) {
  return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

/// The JSON leaves out each field that has its default.
Result<> check_fields(const Json& json, const std::string& place) {
  const bool resumes_a_workflow = json == "resume" && place.find("steps") != std::string::npos;
  if (resumes_a_workflow ||
      (json.is_string() && !is_among(driven_choices, ccguard::string_of(json)))) {
    return failure("{}: the harness cannot drive {}", place, json.dump());
  }
  if (!json.is_structured()) return {};
  for (const auto& [key, value] : json.items()) {
    const auto inner = json.is_array()
                           ? fmt::format("{}[{}]", place, key)
                           : fmt::format("{}{}{}", place, place.empty() ? "" : ".", key);
    if (key == "name" || key == "line") continue;
    if (json.is_object() && !is_among(driven_fields, key)) {
      return failure("{}: the harness cannot drive this", inner);
    }
    if (auto checked = check_fields(value, inner); !checked) return checked;
  }
  return {};
}

Result<> check_turn(const TurnPlan& turn, SessionKind kind) {
  if (turn.kind != TurnKind::prompt && kind != SessionKind::interactive) {
    return failure("sessions: the harness types commands only in a terminal");
  }
  // A response has to fill the context, and the client leaves a shorter conversation alone.
  for (int responses = 0; const Step& step : turn.steps) {
    if (step.kind == StepKind::compact && responses < 2) {
      return failure("sessions: the harness needs two responses before a compaction");
    }
    responses = step.kind == StepKind::compact ? 0 : responses + step.times;
  }
  return {};
}

}  // namespace

Result<> check_drivable(const Scenario& scenario) {
  if (std::ranges::count(scenario.sessions, SessionKind::background, &SessionPlan::kind) > 1) {
    return failure("sessions: the harness drives one in the background at most");
  }
  for (const SessionPlan& session : scenario.sessions) {
    for (const TurnPlan& turn : session.turns) {
      if (auto checked = check_turn(turn, session.kind); !checked) return checked;
    }
  }
  for (const Incident& incident : scenario.incidents) {
    if (!incident.session) continue;
    const auto& turns = scenario.sessions.at(static_cast<std::size_t>(*incident.session)).turns;
    if (std::ranges::count(turns, TurnKind::clear, &TurnPlan::kind) > 0) {
      return failure("incidents: the harness does not know a session's id after /clear");
    }
  }
  if (scenario.client.route != Route::base_url) {
    return failure("client.route: the client reaches the mock by base_url");
  }
  if (scenario.account.fastest != scenario.account.slowest) {
    return failure("account.slowest: the mock's latency is fixed, so it must equal fastest");
  }
  Json json = json_of(scenario);
  for (const char* key : {"about", "seed", "real_client", "expect"}) json.erase(key);
  return check_fields(json, "");
}

}  // namespace ccsim::client
