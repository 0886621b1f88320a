#include "guard/wire/state_format.hpp"

#include <algorithm>
#include <charconv>
#include <climits>

#include "guard/core/bypass.hpp"
#include "guard/core/logins.hpp"
#include "guard/wire/json.hpp"
#include "guard/wire/json_text.hpp"
#include "guard/wire/json_writer.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr int state_version = 1;
constexpr std::string_view session_opening = R"({"session":)";
constexpr std::string_view day_opening = R"(,"day":)";

/// The line that starts at `start`, without its newline. A torn line, which has none, is empty.
std::string_view line_at(std::string_view bytes, std::size_t start) {
  const auto end = bytes.find('\n', start);
  return end == std::string_view::npos ? std::string_view{} : bytes.substr(start, end - start);
}

JsonDocument read_line(std::string_view bytes, std::size_t start) {
  return JsonDocument::read_or_null(line_at(bytes, start));
}

/// How a session's line begins, with the end of the line before it.
std::string opening_of(std::string_view id) {
  if (plain_ascii_size(id) == id.size()) return joined({"\n", session_opening, "\"", id, "\","});
  return joined({"\n", session_opening, to_text(id), ","});
}

std::size_t find_session(std::string_view bytes, std::string_view id) {
  const auto found = bytes.find(opening_of(id));
  return found == std::string_view::npos ? found : found + 1;
}

std::int64_t day_of(Instant instant) {
  return std::chrono::floor<std::chrono::days>(instant).time_since_epoch().count();
}

/// How many days ago a session's line was written. It is the line's last member, and is read
/// without a parser, since every write looks at every line.
std::int64_t age_in_days(std::string_view line, Instant now) {
  const auto colon = line.rfind(':');
  std::int32_t day = 0;
  if (!line.substr(0, colon + 1).ends_with(day_opening)) return 1;  // From a release that had none.
  std::from_chars(line.data() + colon + 1, line.data() + line.size(), day);
  return day_of(now) - day;
}

std::optional<int> id_from(const JsonValue& json) {
  const auto id = number_between(json, 0, INT_MAX / 2.0);
  return id ? std::optional{static_cast<int>(*id)} : std::nullopt;
}

std::vector<std::string> ids_from(const JsonValue& json) {
  std::vector<std::string> ids;
  for (const JsonValue& id : JsonChildren{json}) {
    if (id.is_string() && ids.size() < max_bypassed_agents) ids.emplace_back(string_of(id));
  }
  return ids;
}

void encode(JsonWriter& json, const Reading& reading) {
  json.add("used", reading.used);
  json.add("resets_at_ms", reading.resets_at);
}

std::optional<Reading> decode_reading(const JsonValue& json) {
  const auto used = percent_of(member(json, "used"));
  const auto resets_at = epoch_milliseconds_of(member(json, "resets_at_ms"));
  if (!used || !resets_at) return std::nullopt;
  return Reading{*used, *resets_at};
}

void encode(JsonWriter& json, const WindowState& state) {
  if (const auto& reading = state.reading) {
    encode(json, *reading);
    json.add("observed_at_ms", reading->observed_at);
    json.add("confirmed_at_ms", reading->confirmed_at);
  }
  json.add("snoozed_until_ms", state.snoozed_until);
  if (const auto& block = state.block) {
    json.add_object("block", [&] {
      json.add("threshold", block->threshold);
      json.add("session", block->session_id);
      json.add("pace", block->pace);
    });
  }
}

WindowState decode_window(const JsonValue& json) {
  WindowState state{.snoozed_until = epoch_milliseconds_of(member(json, "snoozed_until_ms"))};
  const auto reading = decode_reading(json);
  const auto observed_at = epoch_milliseconds_of(member(json, "observed_at_ms"));
  const auto confirmed_at = epoch_milliseconds_of(member(json, "confirmed_at_ms"));
  if (reading && observed_at && confirmed_at) {
    state.reading = {*reading, *observed_at, *confirmed_at};
  }

  const JsonValue& block = member(json, "block");
  if (const auto threshold = percent_of(member(block, "threshold"))) {
    state.block = Block{*threshold, std::string{string_of(member(block, "session"))},
                        percent_of(member(block, "pace"))};
  }
  return state;
}

void encode(JsonWriter& json, const Account& account) {
  json.add("id", account.id);
  for (const Window window : all_windows) {
    const auto& state = account.windows[window];
    if (state == WindowState{}) continue;
    json.add_object(window_traits[window].key, [&] { encode(json, state); });
  }
  if (const auto& doubt = account.doubt) {
    json.add_object("doubt", [&] {
      json.add("rival", doubt->rival);
      json.add("since_ms", doubt->since);
    });
  }
}

Account decode_account(const JsonValue& json) {
  Account account{.id = id_from(member(json, "id")).value_or(0)};
  for (const Window window : all_windows) {
    account.windows[window] = decode_window(member(json, window_traits[window].key));
  }
  const JsonValue& doubt = member(json, "doubt");
  const auto rival = id_from(member(doubt, "rival"));
  const auto since = epoch_milliseconds_of(member(doubt, "since_ms"));
  if (rival && since) account.doubt = {*rival, *since};
  return account;
}

/// The latest login stands in the line itself, as the only one always has.
std::string logins_line(const Logins& logins) {
  JsonWriter json;
  json.add("version", state_version);
  if (!logins.empty()) encode(json, logins.front());
  if (logins.size() > 1) {
    json.add_objects("other_logins", std::span{logins}.subspan(1),
                     [&](const Account& account) { encode(json, account); });
  }
  return std::move(json).line();
}

std::string session_line(std::string_view id, const Session& session, Instant now) {
  JsonWriter json;
  json.add("session", id);
  if (session.client_pid != 0) json.add("client_pid", session.client_pid);
  json.add("account", session.account_id);
  json.add("vouched_at_ms", session.vouched_at);
  const auto flag = [&](std::string_view key, bool is_set) {
    if (is_set) json.add(key, true);
  };
  flag("had_response", session.had_response);
  flag("had_limits", session.had_limits);
  flag("reports_responses", session.reports_responses);
  flag("awaits_first_response", session.awaits_first_response);
  flag("lacks_mod", session.lacks_mod);
  flag("announces_agents", session.announces_agents);
  json.add("api_time_ms", session.api_time);
  const Bypass& bypass = session.bypass;
  json.add("bypassed_turn", bypass.turn);
  flag("answers_report", bypass.answers_report);
  if (!bypass.agents.empty()) json.add("bypassed_agents", bypass.agents);
  if (!bypass.workflows.empty()) json.add("bypassed_workflows", bypass.workflows);
  json.add("told_until_ms", session.told_until);
  if (!session.end_reason.empty()) json.add("end_reason", session.end_reason);
  if (!session.client_version.empty()) json.add("client_version", session.client_version);
  for (const Window window : all_windows) {
    if (const auto& last = session.last_shown[window]) {
      json.add_object(window_traits[window].key, [&] { encode(json, *last); });
    }
  }
  json.add("day", day_of(now));
  return std::move(json).line();
}

Session decode_session(const JsonValue& json) {
  Session session{.account_id = id_from(member(json, "account")),
                  .vouched_at = epoch_milliseconds_of(member(json, "vouched_at_ms")),
                  .api_time = milliseconds_of(member(json, "api_time_ms")),
                  .client_pid = pid_of(member(json, "client_pid")),
                  .had_response = member(json, "had_response").is_true(),
                  .had_limits = member(json, "had_limits").is_true(),
                  .reports_responses = member(json, "reports_responses").is_true(),
                  .awaits_first_response = member(json, "awaits_first_response").is_true(),
                  .lacks_mod = member(json, "lacks_mod").is_true(),
                  .announces_agents = member(json, "announces_agents").is_true(),
                  .bypass = {.answers_report = member(json, "answers_report").is_true(),
                             .agents = ids_from(member(json, "bypassed_agents")),
                             .workflows = ids_from(member(json, "bypassed_workflows"))},
                  .told_until = epoch_milliseconds_of(member(json, "told_until_ms")),
                  .end_reason = std::string{string_of(member(json, "end_reason"))},
                  .client_version = std::string{string_of(member(json, "client_version"))}};
  if (const JsonValue& turn = member(json, "bypassed_turn"); turn.is_string()) {
    session.bypass.turn = string_of(turn);
  }
  for (const Window window : all_windows) {
    session.last_shown[window] = decode_reading(member(json, window_traits[window].key));
  }
  return session;
}

}  // namespace

Logins StateFile::logins() const {
  Logins logins;
  const auto line = read_line(bytes_, 0);
  const JsonValue& json = line.root();
  if (number_of(member(json, "version")) != state_version) return logins;
  Account latest = decode_account(json);
  if (latest == Account{} && !json.contains("id")) return logins;
  logins.push_back(latest);
  for (const JsonValue& other : JsonChildren{member(json, "other_logins")}) {
    if (logins.size() < max_logins) logins.push_back(decode_account(other));
  }
  return logins;
}

Session StateFile::session(std::string_view id) const {
  return decode_session(read_line(bytes_, find_session(bytes_, id)).root());
}

std::vector<Session> StateFile::sessions() const {
  std::vector<Session> all;
  for (auto end = bytes_.find('\n'); end != std::string::npos; end = bytes_.find('\n', end + 1)) {
    if (const auto line = read_line(bytes_, end + 1); line.root().contains("session")) {
      all.push_back(decode_session(line.root()));
    }
  }
  return all;
}

Session StateFile::session_of_client(int pid) const {
  const auto found = bytes_.find(fmt::format(R"(,"client_pid":{},)", pid));
  if (found == std::string::npos) return {};
  return decode_session(read_line(bytes_, bytes_.rfind('\n', found) + 1).root());
}

bool StateFile::is_fading(std::string_view id, Instant now) const {
  const auto start = find_session(bytes_, id);
  if (start == std::string_view::npos) return false;
  std::size_t lines_above = 0;
  for (auto end = bytes_.find('\n'); end < start; end = bytes_.find('\n', end + 1)) ++lines_above;
  return lines_above > max_sessions / 2 || age_in_days(line_at(bytes_, start), now) > 0;
}

std::string StateFile::with(const Logins& logins, std::string_view id, const Session& session,
                            Instant now) const {
  std::string bytes = logins_line(logins);
  std::size_t count = 0;
  if (session != Session{}) {
    bytes += session_line(id, session, now);
    ++count;
  }
  bytes.reserve(bytes.size() + bytes_.size());
  const auto own = opening_of(id).erase(0, 1);
  for (auto end = bytes_.find('\n'); end != std::string::npos && count < max_sessions;) {
    const auto line = line_at(bytes_, end + 1);
    end = line.empty() ? bytes_.find('\n', end + 1) : end + 1 + line.size();
    if (line.starts_with(own) || !line.starts_with(session_opening)) continue;
    if (age_in_days(line, now) > session_memory.count()) continue;
    bytes.append(line).push_back('\n');
    ++count;
  }
  return bytes;
}

}  // namespace ccguard
