// The state is saved only when it differs from what was read, so no field may escape comparison.
#include "guard/core/state.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

template <class T>
void expect_all_different(const std::vector<T>& values) {
  for (const T& a : values) {
    for (const T& b : values) EXPECT_EQ(a == b, &a == &b);
  }
}

TEST(State, EachFieldOfTheAccountCounts) {
  expect_all_different<StoredReading>({{}, {{1_pct}}, {{0_pct, noon}}, {{}, noon}, {{}, {}, noon}});
  expect_all_different<Block>({{}, {.threshold = 1_pct}, {.session_id = "a"}, {.pace = 1_pct}});
  expect_all_different<WindowState>(
      {{}, {.reading = StoredReading{}}, {.snoozed_until = noon}, {.block = Block{}}});
  expect_all_different<Account::Doubt>({{}, {.rival = 1}, {.since = noon}});
  expect_all_different<Account>({{}, account_at(1_pct), {.id = 1}, {.doubt = Account::Doubt{}}});
}

TEST(State, EachFieldOfASessionCounts) {
  expect_all_different<Bypass>(
      {{}, {.turn = ""}, {.answers_report = true}, {.agents = {"a"}}, {.workflows = {"a"}}});
  expect_all_different<Session>({{},
                                 {.account_id = 0},
                                 {.vouched_at = noon},
                                 {.api_time = 1s},
                                 {.last_shown = {{Reading{}}}},
                                 {.client_pid = 1},
                                 {.had_response = true},
                                 {.had_limits = true},
                                 {.reports_responses = true},
                                 {.awaits_first_response = true},
                                 {.lacks_mod = true},
                                 {.announces_agents = true},
                                 {.bypass = {.turn = ""}},
                                 {.told_until = noon},
                                 {.end_reason = "why"},
                                 {.client_version = "2.1.358"}});
}

}  // namespace
}  // namespace ccguard::testing
