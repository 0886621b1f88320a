#include "guard/wire/state_format.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

// Every later release must read these bytes as the values below.
constexpr std::string_view state_version_1 =
    R"({"version":1,"five_hour":{"used":95.5,"resets_at_ms":1800003600000,)"
    R"("observed_at_ms":1800000000000,"confirmed_at_ms":1800000005000,)"
    R"("snoozed_until_ms":1800000060000,"block":{"threshold":90,"session":"a"}},)"
    R"("holds":[{"pid":7,"session":"a","agent":true,"window":"seven_day",)"
    R"("since_ms":1800000000000,"until_ms":1800003600000}]})"
    "\n"
    R"({"session":"a","client_pid":9,"had_response":true,"had_limits":true,)"
    R"("reports_responses":true,)"
    R"("api_time_ms":3000,"bypassed_turn":"p","end_reason":"why",)"
    R"("seven_day":{"used":20,"resets_at_ms":1800003600000}})"
    "\n";

Account full_account() {
  Account account;
  account.windows[Window::five_hour] = {StoredReading{{Percent::of(95.5), one_pm}, noon, noon + 5s},
                                        {{noon + 1min}},
                                        Block{90_pct, "a"}};
  return account;
}

Session full_session() {
  Session session{.api_time = 3s,
                  .client_pid = 9,
                  .had_response = true,
                  .had_limits = true,
                  .reports_responses = true,
                  .bypass = {.turn = "p"},
                  .end_reason = "why"};
  session.last_shown[Window::seven_day] = Reading{20_pct, one_pm};
  return session;
}

/// The bytes with one more session's line.
std::string with(const std::string& bytes, std::string_view id, const Session& session,
                 Instant now = noon) {
  return StateFile{bytes}.with({}, id, session, now);
}

TEST(StateFile, ReadsWhatTheFirstReleaseWroteAndKeepsItThroughAWrite) {
  const StateFile file{state_version_1};
  const auto rewritten = file.with(file.logins(), "b", {.had_limits = true}, noon + 9000h);
  for (const StateFile& each : {file, StateFile{rewritten}}) {
    EXPECT_EQ(each.logins(), Logins{full_account()});
    EXPECT_EQ(each.session("a"), full_session());
  }
}

TEST(StateFile, ReadsBackEveryField) {
  Logins logins{full_account(), {.id = 3, .doubt = Account::Doubt{0, noon}}, full_account()};
  logins[2].id = 1;
  WindowState& window = logins[2].windows[Window::five_hour];
  window.block = {90_pct, "a", 30_pct, Rule::headroom, 10_pct, 30min};
  window.snoozes.push_back({one_pm, "b", true, 96_pct, 12_pct});
  const Share share{one_pm, Percent::of(2.5), 70'000'000'000, 8, 3_pct};
  window.tally = {{9, 12, 70, 4_pct}, 5,    {1, 2, 3, 4, 5, 6, 7, 8}, 2_pct,
                  {{"night", share}}, 6_pct};
  logins[2].admissions = {{"a", "x", noon}};
  Session session = full_session();
  session.account_id = 3;
  session.lacks_mod = session.announces_agents = true;
  session.bypass = {"p", true, {"a", "b"}, {"w"}};
  session.shares[Window::seven_day] = share;
  session.total_price = 12;
  session.tells_prices = true;
  session.wound_down = {{"x", Window::seven_day, one_pm}};
  session.told_until = session.vouched_at = one_pm;
  for (const Logins& written : {logins, Logins{}, Logins{Account{}}}) {
    const auto bytes = StateFile{}.with(written, "a", session, noon);
    EXPECT_EQ(StateFile{bytes}.logins(), written);
    EXPECT_EQ(StateFile{bytes}.session("a"), session);
  }
}

TEST(StateFile, ATornLineReadsAsAbsent) {
  for (std::size_t size = 0; size < state_version_1.size(); ++size) {
    const StateFile file{state_version_1.substr(0, size)};
    EXPECT_EQ(file.logins(), size > state_version_1.find('\n') ? Logins{full_account()} : Logins{});
    EXPECT_EQ(file.session("a"), Session{});
  }
}

TEST(StateFile, AnotherVersionReadsAsAbsent) {
  std::string bytes{state_version_1};
  bytes.replace(bytes.find(":1,"), 3, ":2,");
  EXPECT_EQ(StateFile{bytes}.logins(), Logins{});
}

TEST(StateFile, NoIdCanStandForAnother) {
  const std::vector<std::string> ids{"",     "a",          "ab", "a\",", "\n{\"session\":\"a\",",
                                     "\xFF", ",\"day\":1}"};
  std::string bytes;
  for (const auto& id : ids) bytes = with(bytes, id, {.api_time = Duration{&id - ids.data()}});
  for (const auto& id : ids) {
    EXPECT_EQ(StateFile{bytes}.session(id).api_time, Duration{&id - ids.data()});
  }
}

TEST(StateFile, KeepsTheLatestSessions) {
  std::string bytes = "{}\n";
  for (std::size_t i = max_sessions; i-- > 0;) {
    bytes += with("", std::to_string(i), {.had_limits = true})
                 .substr(std::string_view{R"({"version":1})"}.size() + 1);
  }
  bytes = with(bytes, "new", {.had_limits = true});
  const StateFile file{bytes};
  EXPECT_FALSE(file.session("0").had_limits);
  EXPECT_TRUE(file.session("1").had_limits);
  EXPECT_TRUE(file.is_fading("1", noon));
  EXPECT_FALSE(file.is_fading(std::to_string(max_sessions - 1000), noon));
}

TEST(StateFile, DropsASessionThatHasNotBeenHeardOfForOverAWeek) {
  const auto bytes = with("", "a", {.had_limits = true});
  EXPECT_FALSE(StateFile{bytes}.is_fading("a", noon));
  EXPECT_TRUE(StateFile{bytes}.is_fading("a", noon + 24h));
  EXPECT_TRUE(StateFile{with(bytes, "b", {}, noon + session_memory)}.session("a").had_limits);
  EXPECT_FALSE(
      StateFile{with(bytes, "b", {}, noon + session_memory + 24h)}.session("a").had_limits);
}

TEST(StateFormat, ASecondLineOfASessionDoesNotOutliveTheFirst) {
  const std::string line = R"({"session":"A","bypassed_turn":"old"})"
                           "\n";
  EXPECT_EQ(StateFile{with("{}\n" + line + line, "A", {})}.session("A"), Session{});
}

}  // namespace
}  // namespace ccguard::testing
