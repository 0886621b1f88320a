#include "guard/core/blocks.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

/// At 60%, blocked by session "a" at a threshold of its own.
Account blocked_account() {
  Account account = account_at(60_pct);
  begin_block(account, {.window = Window::five_hour, .threshold = 50_pct}, "a");
  return account;
}

bool lasts(const Settings& settings, std::string_view judge, Instant now = noon) {
  Account account = blocked_account();
  end_lifted_blocks(account, settings, judge, now);
  return has_block(account);
}

TEST(Blocks, TheFirstToBeginItNamesIt) {
  Account account = blocked_account();
  begin_block(account, {.window = Window::five_hour, .threshold = 40_pct}, "b");
  EXPECT_EQ(account.windows[Window::five_hour].block, (Block{50_pct, "a"}));
}

TEST(Blocks, OnlyItsOwnSessionsSettingsLiftIt) {
  Settings strict;
  strict.thresholds[Window::five_hour].value = 50_pct;
  EXPECT_TRUE(lasts(strict, "a"));
  EXPECT_FALSE(lasts({}, "a"));
  EXPECT_TRUE(lasts({}, "b"));
  strict.mode.value = Mode::observe;
  EXPECT_FALSE(lasts(strict, "a"));
  EXPECT_TRUE(lasts(strict, "b"));
}

TEST(Blocks, OutlastStalenessButNotTheReset) {
  EXPECT_TRUE(lasts({}, "b", one_pm - 1s));
  EXPECT_FALSE(lasts({}, "b", one_pm));
}

TEST(Blocks, EndWithTheOffSwitchButNotWithOneSessionsVariable) {
  EXPECT_FALSE(lasts({.off = {true, Origin::user}}, "b"));
  EXPECT_TRUE(lasts({.off = {true, Origin::environment}}, "b"));
}

TEST(Holds, AreListedOnceEachAndUpToABound) {
  Account account;
  list_hold(account, {.pid = 1});
  list_hold(account, {.pid = 1, .agent = true});
  ASSERT_EQ(account.holds.size(), 1);
  EXPECT_TRUE(account.holds[0].agent);
  for (int pid = 2; pid < 500; ++pid) list_hold(account, {.pid = pid});
  EXPECT_EQ(account.holds.size(), max_listed_holds);
  unlist_hold(account, 1);
  EXPECT_EQ(account.holds.front().pid, 2);
}

TEST(Snooze, LiftsOnlyWhatBlocks) {
  Account account = account_at(95_pct);
  store(account, Window::seven_day, 89_pct, noon + 48h);
  const auto ends = snooze(account, {}, std::nullopt, noon + 30min);
  EXPECT_EQ(ends[Window::five_hour], one_pm) << "though stale: a hold may rest on it";
  EXPECT_FALSE(ends[Window::seven_day]);
  EXPECT_FALSE(account.windows[Window::seven_day].snoozed_until);
}

TEST(Snooze, ReachesABlockAtAnotherSessionsThresholdAndCanBeChanged) {
  Account account = blocked_account();
  EXPECT_EQ(snooze(account, {}, 5min, noon)[Window::five_hour], noon + 5min);
  end_lifted_blocks(account, {}, "", noon);
  EXPECT_FALSE(has_block(account));
  EXPECT_EQ(snooze(account, {}, 9min, noon)[Window::five_hour], noon + 9min);
}

TEST(Snooze, EndsWithResume) {
  Account account = account_at(95_pct);
  snooze(account, {}, 5min, noon);
  EXPECT_TRUE(resume(account, noon));
  EXPECT_EQ(account, account_at(95_pct));
  EXPECT_FALSE(resume(account, noon));
}

TEST(Forget, DropsReadingsAndSnoozes) {
  Account account = account_at(95_pct);
  snooze(account, {}, 5min, noon);
  forget(account);
  EXPECT_EQ(account, Account{});
}

}  // namespace
}  // namespace ccguard::testing
