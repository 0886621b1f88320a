#include "guard/wire/state_format.hpp"

#include <algorithm>
#include <climits>

#include "guard/core/blocks.hpp"
#include "guard/wire/json.hpp"

namespace ccguard {
namespace {

constexpr int state_version = 1;
constexpr std::string_view session_opening = R"({"session":)";

std::int64_t epoch_ms(Instant instant) {
  return instant.time_since_epoch().count();
}

/// The line that starts at `start`, without its newline. A torn line, which has none, is empty.
std::string_view line_at(std::string_view bytes, std::size_t start) {
  const auto end = bytes.find('\n', start);
  return end == std::string_view::npos ? std::string_view{} : bytes.substr(start, end - start);
}

Json parsed_line(std::string_view bytes, std::size_t start) {
  const auto line = line_at(bytes, start);
  return line.empty() ? Json{} : parse_json(line).value_or(Json{});
}

std::string opening_of(std::string_view id) {
  return fmt::format("{}{},", session_opening, to_text(id));
}

std::size_t find_session(std::string_view bytes, std::string_view id) {
  const auto found = bytes.find('\n' + opening_of(id));
  return found == std::string_view::npos ? found : found + 1;
}

/// Zero if it is none.
int pid_from(const Json& json) {
  return static_cast<int>(number_between(json, 1, INT_MAX).value_or(0));
}

Json encode(const Reading& reading) {
  return {{"used", json_of(reading.used)}, {"resets_at_ms", epoch_ms(reading.resets_at)}};
}

std::optional<Reading> decode_reading(const Json& json) {
  const auto used = percent_of(member(json, "used"));
  const auto resets_at = epoch_milliseconds_of(member(json, "resets_at_ms"));
  if (!used || !resets_at) return std::nullopt;
  return Reading{*used, *resets_at};
}

Json encode(const WindowState& state) {
  Json json = Json::object();
  if (state.reading) {
    json = encode(*state.reading);
    json["observed_at_ms"] = epoch_ms(state.reading->observed_at);
    json["confirmed_at_ms"] = epoch_ms(state.reading->confirmed_at);
  }
  if (state.snoozed_until) json["snoozed_until_ms"] = epoch_ms(*state.snoozed_until);
  if (state.block) {
    json["block"] = {{"threshold", json_of(state.block->threshold)},
                     {"session", state.block->session_id}};
    if (const auto until = state.block->paced_until) {
      json["block"]["paced_until_ms"] = epoch_ms(*until);
    }
  }
  return json;
}

WindowState decode_window(const Json& json) {
  WindowState state{.snoozed_until = epoch_milliseconds_of(member(json, "snoozed_until_ms"))};
  const auto reading = decode_reading(json);
  const auto observed_at = epoch_milliseconds_of(member(json, "observed_at_ms"));
  const auto confirmed_at = epoch_milliseconds_of(member(json, "confirmed_at_ms"));
  if (reading && observed_at && confirmed_at) {
    state.reading = {*reading, *observed_at, *confirmed_at};
  }

  const Json& block = member(json, "block");
  if (const auto threshold = percent_of(member(block, "threshold"))) {
    state.block = Block{*threshold, std::string{string_of(member(block, "session"))},
                        epoch_milliseconds_of(member(block, "paced_until_ms"))};
  }
  return state;
}

Json encode(const Hold& hold) {
  return {{"pid", hold.pid},
          {"session", hold.session_id},
          {"agent", hold.agent},
          {"window", window_traits[hold.window].key},
          {"since_ms", epoch_ms(hold.since)},
          {"until_ms", epoch_ms(hold.until)}};
}

std::optional<Hold> decode_hold(const Json& json) {
  const int pid = pid_from(member(json, "pid"));
  const auto* const window = std::ranges::find(all_windows, string_of(member(json, "window")),
                                               [](Window each) { return window_traits[each].key; });
  const auto since = epoch_milliseconds_of(member(json, "since_ms"));
  const auto until = epoch_milliseconds_of(member(json, "until_ms"));
  if (pid == 0 || window == all_windows.end() || !since || !until) return std::nullopt;
  return Hold{.pid = pid,
              .session_id = std::string{string_of(member(json, "session"))},
              .agent = member(json, "agent") == true,
              .window = *window,
              .since = *since,
              .until = *until};
}

Json encode(const Account& account) {
  Json json{{"version", state_version}};
  for (const Window window : all_windows) {
    const auto& state = account.windows[window];
    if (state != WindowState{}) json[window_traits[window].key] = encode(state);
  }
  for (const auto& hold : account.holds) json["holds"].push_back(encode(hold));
  return json;
}

Json encode(std::string_view id, const Session& session) {
  Json json{{"session", id}};
  if (session.client_pid != 0) json["client_pid"] = session.client_pid;
  json["had_response"] = session.had_response;
  json["had_limits"] = session.had_limits;
  if (session.reports_responses) json["reports_responses"] = true;
  if (session.api_time) json["api_time_ms"] = session.api_time->count();
  if (session.bypassed_turn) json["bypassed_turn"] = *session.bypassed_turn;
  if (!session.end_reason.empty()) json["end_reason"] = session.end_reason;
  if (!session.client_version.empty()) json["client_version"] = session.client_version;
  for (const Window window : all_windows) {
    if (const auto& last = session.last_shown[window]) {
      json[window_traits[window].key] = encode(*last);
    }
  }
  return json;
}

Session decode_session(const Json& json) {
  Session session{.api_time = milliseconds_of(member(json, "api_time_ms")),
                  .client_pid = pid_from(member(json, "client_pid")),
                  .had_response = member(json, "had_response") == true,
                  .had_limits = member(json, "had_limits") == true,
                  .reports_responses = member(json, "reports_responses") == true,
                  .end_reason = std::string{string_of(member(json, "end_reason"))},
                  .client_version = std::string{string_of(member(json, "client_version"))}};
  if (const Json& turn = member(json, "bypassed_turn"); turn.is_string()) {
    session.bypassed_turn = string_of(turn);
  }
  for (const Window window : all_windows) {
    session.last_shown[window] = decode_reading(member(json, window_traits[window].key));
  }
  return session;
}

}  // namespace

Account StateFile::account() const {
  Account account;
  const Json json = parsed_line(bytes_, 0);
  if (member(json, "version") != state_version) return account;
  for (const Window window : all_windows) {
    account.windows[window] = decode_window(member(json, window_traits[window].key));
  }
  for (const Json& entry : member(json, "holds")) {
    if (const auto hold = decode_hold(entry)) list_hold(account, *hold);
  }
  return account;
}

Session StateFile::session(std::string_view id) const {
  return decode_session(parsed_line(bytes_, find_session(bytes_, id)));
}

std::vector<Session> StateFile::sessions() const {
  std::vector<Session> all;
  for (auto end = bytes_.find('\n'); end != std::string::npos; end = bytes_.find('\n', end + 1)) {
    if (const Json line = parsed_line(bytes_, end + 1); line.contains("session")) {
      all.push_back(decode_session(line));
    }
  }
  return all;
}

Session StateFile::session_of_client(int pid) const {
  const auto found = bytes_.find(fmt::format(R"(,"client_pid":{},)", pid));
  if (found == std::string::npos) return {};
  return decode_session(parsed_line(bytes_, bytes_.rfind('\n', found) + 1));
}

bool StateFile::is_sinking(std::string_view id) const {
  const auto start = find_session(bytes_, id);
  if (start == std::string_view::npos) return false;
  const auto lines_above = std::ranges::count(std::string_view{bytes_}.substr(0, start), '\n');
  return static_cast<std::size_t>(lines_above) > max_sessions / 2;
}

std::string StateFile::with(const Account& account, std::string_view id,
                            const Session& session) const {
  std::string bytes = to_text(encode(account)) + '\n';
  std::size_t count = 0;
  if (session != Session{}) {
    bytes += to_text(encode(id, session)) + '\n';
    ++count;
  }
  const auto own = opening_of(id);
  for (auto end = bytes_.find('\n'); end != std::string::npos && count < max_sessions;
       end = bytes_.find('\n', end + 1)) {
    const auto line = line_at(bytes_, end + 1);
    if (line.starts_with(own) || !line.starts_with(session_opening)) continue;
    bytes.append(line).push_back('\n');
    ++count;
  }
  return bytes;
}

}  // namespace ccguard
