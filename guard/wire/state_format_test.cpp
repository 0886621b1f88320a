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
  Account account{.holds = {{7, "a", true, Window::seven_day, noon, one_pm}}};
  account.windows[Window::five_hour] = {StoredReading{{Percent::of(95.5), one_pm}, noon, noon + 5s},
                                        noon + 1min, Block{90_pct, "a"}};
  return account;
}

Session full_session() {
  Session session{.api_time = 3s,
                  .client_pid = 9,
                  .had_response = true,
                  .had_limits = true,
                  .reports_responses = true,
                  .bypassed_turn = "p",
                  .end_reason = "why"};
  session.last_shown[Window::seven_day] = Reading{20_pct, one_pm};
  return session;
}

TEST(StateFile, ReadsAndWritesVersion1) {
  const StateFile file{std::string{state_version_1}};
  EXPECT_EQ(file.account(), full_account());
  EXPECT_EQ(file.session("a"), full_session());
  EXPECT_EQ(StateFile{}.with(full_account(), "a", full_session()), state_version_1);
}

TEST(StateFile, KeepsTheEndOfAPacedBlock) {
  Account account = full_account();
  account.windows[Window::five_hour].block->paced_until = one_pm;
  EXPECT_EQ(StateFile{StateFile{}.with(account, "", {})}.account(), account);
}

TEST(StateFile, ATornLineReadsAsAbsent) {
  for (std::size_t size = 0; size < state_version_1.size(); ++size) {
    const StateFile file{std::string{state_version_1.substr(0, size)}};
    EXPECT_EQ(file.account(), size > state_version_1.find('\n') ? full_account() : Account{});
    EXPECT_EQ(file.session("a"), Session{});
  }
}

TEST(StateFile, AnotherVersionReadsAsAbsent) {
  std::string bytes{state_version_1};
  bytes.replace(bytes.find(":1,"), 3, ":2,");
  EXPECT_EQ(StateFile{bytes}.account(), Account{});
}

TEST(StateFile, NoIdCanStandForAnother) {
  const std::vector<std::string> ids{"", "a", "ab", "a\",", "\n{\"session\":\"a\",", "\xFF"};
  StateFile file;
  for (const auto& id : ids) {
    file = StateFile{file.with({}, id, {.api_time = Duration{&id - ids.data()}})};
  }
  for (const auto& id : ids) EXPECT_EQ(file.session(id).api_time, Duration{&id - ids.data()});
}

TEST(StateFile, KeepsTheLatestSessions) {
  StateFile file;
  for (std::size_t i = 0; i <= max_sessions; ++i) {
    file = StateFile{file.with({}, std::to_string(i), {.had_limits = true})};
  }
  EXPECT_FALSE(file.session("0").had_limits);
  EXPECT_TRUE(file.session("1").had_limits);
  EXPECT_TRUE(file.is_sinking("1"));
  EXPECT_FALSE(file.is_sinking(std::to_string(max_sessions)));
}

TEST(StateFormat, ASecondLineOfASessionDoesNotOutliveTheFirst) {
  const std::string line = R"({"session":"A","bypassed_turn":"old"})"
                           "\n";
  const StateFile doubled{"{}\n" + line + line};
  EXPECT_EQ(StateFile{doubled.with({}, "A", {})}.session("A"), Session{});
}

}  // namespace
}  // namespace ccguard::testing
