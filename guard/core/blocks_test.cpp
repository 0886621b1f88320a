#include "guard/core/blocks.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

void block_at(Percent threshold, Account& account, std::string_view session_id) {
  Settings settings;
  settings.thresholds[Window::five_hour].value = threshold;
  begin_block(account, find_breach(account, settings, noon, noon).value(), settings, session_id,
              noon);
}

/// At 60%, blocked by session "a" at a threshold of its own.
Account blocked_account() {
  Account account = account_at(60_pct);
  block_at(50_pct, account, "a");
  return account;
}

bool lasts(const Settings& settings, std::string_view judge, Instant now = noon) {
  Logins logins{blocked_account()};
  end_lifted_blocks(logins, settings, judge, now);
  return has_block(logins);
}

TEST(Blocks, TheFirstToBeginItNamesIt) {
  Account account = blocked_account();
  block_at(40_pct, account, "b");
  EXPECT_EQ(account.windows[Window::five_hour].block, (Block{50_pct, "a"}));
}

TEST(Blocks, FollowTheSettingsOfTheSessionThatBeganThem) {
  Account account = blocked_account();
  block_at(40_pct, account, "a");
  EXPECT_EQ(account.windows[Window::five_hour].block, (Block{40_pct, "a"}));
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

TEST(Snooze, LiftsOnlyWhatBlocks) {
  Logins logins{account_at(95_pct)};
  Account& account = logins.front();
  store(account, Window::seven_day, 89_pct, noon + 48h);
  const auto ends = snooze(logins, {}, std::nullopt, noon + 30min);
  EXPECT_EQ(ends[Window::five_hour], one_pm) << "though stale: a hold may rest on it";
  EXPECT_FALSE(ends[Window::seven_day]);
  EXPECT_FALSE(account.windows[Window::seven_day].snoozed_until);
}

TEST(Snooze, ReachesABlockAtAnotherSessionsThresholdAndCanBeChanged) {
  Logins logins{blocked_account()};
  EXPECT_EQ(snooze(logins, {}, 5min, noon)[Window::five_hour], noon + 5min);
  end_lifted_blocks(logins, {}, "", noon);
  EXPECT_FALSE(has_block(logins));
  EXPECT_EQ(snooze(logins, {}, 9min, noon)[Window::five_hour], noon + 9min);
}

TEST(Snooze, EndsWithResume) {
  Logins logins{account_at(95_pct)};
  Account& account = logins.front();
  snooze(logins, {}, 5min, noon);
  EXPECT_TRUE(resume(logins, noon));
  EXPECT_EQ(account, account_at(95_pct));
  EXPECT_FALSE(resume(logins, noon));
}

TEST(Snooze, ReachesEveryLoginAndNamesTheLatestOnesEnd) {
  Logins logins{account_at(95_pct), account_at(96_pct, one_pm + 1h), account_at(9_pct)};
  EXPECT_EQ(snooze(logins, {}, std::nullopt, noon)[Window::five_hour], one_pm);
  EXPECT_EQ(logins[1].windows[Window::five_hour].snoozed_until, one_pm + 1h);
  EXPECT_FALSE(logins[2].windows[Window::five_hour].snoozed_until);
}

}  // namespace
}  // namespace ccguard::testing
