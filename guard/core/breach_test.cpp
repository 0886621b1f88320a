#include "guard/core/breach.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

Level level_at(const Account& account, Instant now, const Settings& settings = {}) {
  return level_of(Window::five_hour, account, settings, now, now);
}

TEST(Level, FollowsTheThresholdToTheHundredth) {
  EXPECT_EQ(level_at({}, noon), Level::unknown);
  EXPECT_EQ(level_at(account_at(Percent::of(79.99)), noon), Level::clear);
  EXPECT_EQ(level_at(account_at(80_pct), noon), Level::near);
  EXPECT_EQ(level_at(account_at(Percent::of(89.99)), noon), Level::near);
  EXPECT_EQ(level_at(account_at(Percent::of(89.99999999999999)), noon), Level::over);
}

TEST(Level, IsClearWithNoThreshold) {
  Settings settings;
  settings.thresholds[Window::five_hour].value.reset();
  EXPECT_EQ(level_at(account_at(150_pct), noon, settings), Level::clear);
}

TEST(Level, GoesStaleAfterMaxAgeUnlessAHoldBeganInTime) {
  const Account account = account_at(95_pct);
  EXPECT_EQ(level_at(account, noon + 900s), Level::over);
  EXPECT_EQ(level_at(account, noon + 901s), Level::stale);
  EXPECT_EQ(level_of(Window::five_hour, account, {}, noon + 50min, noon), Level::over);
}

TEST(Level, DoubtsAReadingFromTheFuture) {
  EXPECT_EQ(level_at(account_at(95_pct), noon - 2s), Level::over);
  EXPECT_EQ(level_at(account_at(95_pct), noon - 3s), Level::stale);
}

TEST(Level, EndsAtTheResetAndDoubtsOneTooFarOff) {
  const Account account = account_at(95_pct, noon + 1min);
  EXPECT_EQ(level_at(account, noon + 1min - 1ms), Level::over);
  EXPECT_EQ(level_at(account, noon + 1min), Level::unknown);
  EXPECT_EQ(level_at(account_at(95_pct, noon + 25h), noon), Level::unknown);
}

TEST(Level, IsSnoozedUntilTheSnoozeEnds) {
  Account account = account_at(95_pct);
  account.windows[Window::five_hour].snoozes = {{noon + 1min}};
  EXPECT_EQ(level_at(account, noon + 59s), Level::snoozed);
  EXPECT_EQ(level_at(account, noon + 60s), Level::over);
}

TEST(Breach, NamesTheWindowThatResetsLast) {
  Account account = account_at(95_pct);
  store(account, Window::seven_day, 91_pct, noon + 48h);
  EXPECT_EQ(find_breach(account, {}, noon, noon).value().window, Window::seven_day);
  store(account, Window::seven_day, 91_pct, noon + 1min);
  EXPECT_EQ(find_breach(account, {}, noon, noon).value().window, Window::five_hour);
}

TEST(Breach, ThresholdsAreIndependent) {
  Account account = account_at(60_pct);
  store(account, Window::seven_day, 60_pct, noon + 48h);
  store(account, Window::spend_limit, 120_pct, noon + 480h);
  Settings settings;
  EXPECT_FALSE(find_breach(account, settings, noon, noon));
  settings.thresholds[Window::five_hour] = {50_pct, Origin::project};
  const Breach breach = find_breach(account, settings, noon, noon).value();
  EXPECT_EQ(breach.window, Window::five_hour);
  EXPECT_EQ(breach.limit.most, 50_pct);
  EXPECT_EQ(breach.limit.origin, Origin::project);
}

TEST(Breach, NoneWhileOff) {
  EXPECT_FALSE(find_breach(account_at(95_pct), Settings{.off = {true}}, noon, noon));
}

}  // namespace
}  // namespace ccguard::testing
