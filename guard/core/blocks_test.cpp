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
  end_lifted_blocks(logins, settings, judge, {}, now);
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

void block_work(Account& account, const Settings& settings, const Event& event,
                const Session& session = {}) {
  const Decision decision = decide(account, session, settings, event, noon);
  ASSERT_NE(decision.action, Action::pass);
  begin_block(account, decision.breach, settings, event.session_id, noon);
}

TEST(Blocks, OneAtAThresholdTakesOverFromOneInTheHeadroomAndNotTheOtherWay) {
  Account account = account_at(60_pct);
  const Settings roomy{.headroom = {40_pct}};
  const auto& block = account.windows[Window::five_hour].block;
  block_work(account, roomy, scheduled_request("b"));
  block_work(account, roomy, scheduled_request("c"));
  EXPECT_EQ(block.value().session_id, "b");
  block_at(50_pct, account, "a");
  block_work(account, roomy, scheduled_request("b"));
  EXPECT_EQ(block, (Block{50_pct, "a"}));
}

TEST(Blocks, OneInTheHeadroomEndsWithItsRelease) {
  Logins logins{account_at(85_pct)};
  block_work(logins[0], {.headroom = {10_pct}, .release = {10min}}, scheduled_request());
  end_lifted_blocks(logins, {}, "b", {}, one_pm - 11min);
  EXPECT_TRUE(has_block(logins));
  end_lifted_blocks(logins, {}, "b", {}, one_pm - 10min);
  EXPECT_FALSE(has_block(logins));
}

TEST(Blocks, OneAtABudgetEndsWhenItsOwnSessionHasAHigherOne) {
  Logins logins{account_at(40_pct)};
  block_work(logins[0], with_budget(10_pct), request_of("a"), having_spent(11_pct));
  end_lifted_blocks(logins, {}, "b", {}, noon);
  end_lifted_blocks(logins, with_budget(11_pct), "a", having_spent(11_pct), noon);
  EXPECT_TRUE(has_block(logins));
  end_lifted_blocks(logins, with_budget(12_pct), "a", having_spent(11_pct), noon);
  EXPECT_FALSE(has_block(logins));
}

TEST(Blocks, OneAtABudgetOutlastsOthersWritesWhenItsSnoozedPointsAreSpent) {
  Logins logins{account_at(40_pct)};
  logins[0].windows[Window::five_hour].snoozes = {{one_pm, "a", false, 42_pct, 12_pct}};
  block_work(logins[0], with_budget(10_pct), request_of("a"), having_spent(12_pct));
  end_lifted_blocks(logins, {}, "b", {}, noon);
  EXPECT_TRUE(has_block(logins));
}

TEST(Blocks, ABatchAtItsBudgetMakesNone) {
  Logins logins{Account{}};
  store(logins[0], Window::seven_day, 40_pct);
  logins[0].windows[Window::seven_day].tally.batches = {{"night", {one_pm, 5_pct}}};
  block_work(logins[0], {.batch = {{"night", 5_pct}}}, request_of());
  EXPECT_FALSE(has_block(logins));
}

}  // namespace
}  // namespace ccguard::testing
