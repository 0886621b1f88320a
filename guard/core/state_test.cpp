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
  expect_all_different<Block>({{},
                               {.threshold = 1_pct},
                               {.session_id = "a"},
                               {.pace = 1_pct},
                               {.rule = Rule::budget},
                               {.headroom = 1_pct},
                               {.release = 1s}});
  expect_all_different<Snooze>({{},
                                {noon},
                                {.session_id = "a"},
                                {.keeps_threshold = true},
                                {.up_to = 1_pct},
                                {.spent_up_to = 1_pct}});
  expect_all_different<Share>(
      {{}, {noon}, {.spent = 1_pct}, {.unsettled = 1}, {.round = 1}, {.at_least = 1_pct}});
  expect_all_different<Round>({{}, {1}, {.responses = 1}, {.price = 1}, {.rise = 1_pct}});
  expect_all_different<BatchShare>({{}, {"a"}, {.share = {noon}}});
  expect_all_different<Tally>({{},
                               {.round = {1}},
                               {.unshared = 1},
                               {.fall = 1_pct},
                               {.point_prices = {1}},
                               {.largest_rise = 1_pct},
                               {.batches = {{"a"}}}});
  expect_all_different<Admission>({{}, {"a"}, {.agent_id = "a"}, {.at = noon}});
  expect_all_different<WindowState>({{},
                                     {.reading = StoredReading{}},
                                     {.snoozes = {{noon}}},
                                     {.block = Block{}},
                                     {.tally = {.unshared = 1}}});
  expect_all_different<Account::Doubt>({{}, {.rival = 1}, {.since = noon}});
  expect_all_different<Account>(
      {{}, account_at(1_pct), {.id = 1}, {.doubt = Account::Doubt{}}, {.admissions = {{"a"}}}});
}

TEST(State, EachFieldOfASessionCounts) {
  expect_all_different<Bypass>(
      {{}, {.turn = ""}, {.answers_report = true}, {.agents = {"a"}}, {.workflows = {"a"}}});
  expect_all_different<WoundDown>({{}, {"a"}, {.window = Window::seven_day}, {.period = noon}});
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
                                 {.client_version = "2.1.358"},
                                 {.shares = {{Share{noon}}}},
                                 {.total_price = 1},
                                 {.tells_prices = true},
                                 {.wound_down = {{"a"}}}});
}

}  // namespace
}  // namespace ccguard::testing
