#include "guard/wire/state_format.hpp"

#include <algorithm>
#include <charconv>

#include "guard/core/bypass.hpp"
#include "guard/core/logins.hpp"
#include "guard/core/wind_down.hpp"
#include "guard/wire/account_format.hpp"
#include "guard/wire/json_text.hpp"
#include "guard/wire/names.hpp"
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

void for_each_session(std::string_view bytes, const auto& visit) {
  for (auto end = bytes.find('\n'); end != std::string::npos; end = bytes.find('\n', end + 1)) {
    const auto line = read_line(bytes, end + 1);
    if (line.root().contains("session")) visit(line.root());
  }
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

std::vector<std::string> ids_from(const JsonValue& json) {
  std::vector<std::string> ids;
  for (const JsonValue& id : JsonChildren{json}) {
    if (id.is_string() && ids.size() < max_bypassed_agents) ids.emplace_back(string_of(id));
  }
  return ids;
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

void encode_spending(JsonWriter& json, const Session& session) {
  json.add("total_price", session.total_price);
  if (session.shares == PerWindow<Share>{}) return;
  json.add_object("shares", [&] {
    for (const Window window : all_windows) {
      if (session.shares[window] == Share{}) continue;
      json.add_object(window_traits[window].key, [&] { encode(json, session.shares[window]); });
    }
  });
}

std::vector<WoundDown> decode_wound_down(const JsonValue& json) {
  std::vector<WoundDown> all;
  for (const JsonValue& told : JsonChildren{json}) {
    const auto window = window_named(string_of(member(told, "window")));
    const auto period = epoch_milliseconds_of(member(told, "period_ms"));
    if (!window || !period || all.size() == max_wound_down) continue;
    all.push_back({text_in(told, "agent"), *window, *period});
  }
  return all;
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
  flag("tells_prices", session.tells_prices);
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
  encode_spending(json, session);
  if (!session.wound_down.empty()) {
    json.add_objects("wound_down", session.wound_down, [&](const WoundDown& told) {
      json.add("agent", told.agent_id);
      json.add("window", window_traits[told.window].key);
      json.add("period_ms", told.period);
    });
  }
  json.add("day", day_of(now));
  return std::move(json).line();
}

Session decode_session(const JsonValue& json) {
  Session session{.account_id = account_id_of(member(json, "account")),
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
                  .end_reason = text_in(json, "end_reason"),
                  .client_version = text_in(json, "client_version"),
                  .total_price = amount_of(member(json, "total_price")),
                  .tells_prices = member(json, "tells_prices").is_true(),
                  .wound_down = decode_wound_down(member(json, "wound_down"))};
  const JsonValue& shares = member(json, "shares");
  if (const JsonValue& turn = member(json, "bypassed_turn"); turn.is_string()) {
    session.bypass.turn = string_of(turn);
  }
  for (const Window window : all_windows) {
    session.last_shown[window] = decode_reading(member(json, window_traits[window].key));
    session.shares[window] = decode_share(member(shares, window_traits[window].key));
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
  for_each_session(bytes_, [&](const JsonValue& json) { all.push_back(decode_session(json)); });
  return all;
}

std::vector<std::string> StateFile::session_ids() const {
  std::vector<std::string> ids;
  for_each_session(
      bytes_, [&](const JsonValue& json) { ids.emplace_back(string_of(member(json, "session"))); });
  return ids;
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
