#include "guard/core/limits.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

Action with_headroom(Percent used, const Event& event) {
  return decide(account_at(used), {}, {.headroom = {10_pct}}, event, noon).action;
}

TEST(Headroom, HoldsBackgroundWorkEarlyAndLetsThePersonGoOn) {
  EXPECT_EQ(with_headroom(79_pct, scheduled_request()), Action::pass);
  EXPECT_EQ(with_headroom(80_pct, scheduled_request()), Action::hold);
  EXPECT_EQ(with_headroom(89_pct, request_of()), Action::pass);
  EXPECT_EQ(with_headroom(90_pct, request_of()), Action::stop);
}

TEST(Headroom, NeedsAThreshold) {
  const Settings settings{.thresholds = {}, .headroom = {10_pct}};
  EXPECT_EQ(decide(account_at(99_pct), {}, settings, scheduled_request(), noon).action,
            Action::pass);
}

TEST(Headroom, KnowsBackgroundWorkByWhoBeganIt) {
  using enum Initiator;
  EXPECT_FALSE(Event{.agent_id = "x"}.is_background());
  EXPECT_FALSE(Event{.initiator = report}.is_background());
  EXPECT_TRUE((Event{.initiator = report, .agent_id = "x"}.is_background()));
  EXPECT_TRUE((Event{.initiator = report, .reported_initiator = report}.is_background()));
  EXPECT_TRUE((Event{.initiator = report, .reported_initiator = automation}.is_background()));
  EXPECT_TRUE((Event{.initiator = automation, .agent_id = "x"}.is_background()));
  EXPECT_TRUE((Event{.agent_id = "x", .in_workflow = true}.is_background()));
  EXPECT_TRUE(Event{.presence = Presence::detached}.is_background());
  EXPECT_TRUE(Event{.presence = Presence::headless}.is_background());
}

TEST(Budget, StopsTheSessionThatHasSpentItUntilTheReset) {
  const auto decision = [](const Session& session, const Account& account = account_at(40_pct)) {
    return decide(account, session, with_budget(10_pct), request_of(), noon);
  };
  EXPECT_EQ(decision(having_spent(9_pct)).action, Action::pass);
  const Decision spent = decision(having_spent(10_pct));
  EXPECT_EQ(spent.action, Action::stop);
  EXPECT_EQ(spent.breach.limit.rule, Rule::budget);
  EXPECT_EQ(spent.breach.until, one_pm);
  EXPECT_EQ(decision(having_spent(10_pct), account_at(40_pct, one_pm + 5h)).action, Action::pass);
  EXPECT_EQ(decision(having_spent(10_pct), account_at(9_pct)).action, Action::pass)
      << "the provider has taken usage back";
}

TEST(Budget, MakesNoWindowLookNear) {
  Settings settings = with_budget(5_pct);
  settings.batch = {"night", 5_pct};
  Account account = account_at(40_pct);
  store(account, Window::seven_day, 40_pct);
  EXPECT_EQ(level_of(Window::five_hour, account, settings, noon, noon), Level::clear);
  EXPECT_EQ(level_of(Window::seven_day, account, settings, noon, noon), Level::clear);
}

TEST(Limits, NoSessionIsReadUnlessSomeWorkCouldMeetOne) {
  const auto is_read = [](Percent used, const Settings& settings) {
    return may_intervene(account_at(used), settings, noon);
  };
  EXPECT_FALSE(is_read(89_pct, {}));
  EXPECT_TRUE(is_read(90_pct, {}));
  EXPECT_FALSE(is_read(90_pct, {.off = {true}}));
  EXPECT_FALSE(is_read(79_pct, {.headroom = {10_pct}}));
  EXPECT_TRUE(is_read(80_pct, {.headroom = {10_pct}}));
  EXPECT_FALSE(is_read(9_pct, with_budget(10_pct)));
  EXPECT_TRUE(is_read(10_pct, with_budget(10_pct)));
  EXPECT_FALSE(is_read(84_pct, {.wind_down = {5_pct}}));
  EXPECT_TRUE(is_read(85_pct, {.wind_down = {5_pct}}));
  EXPECT_FALSE(is_read(1_pct, {.release = {59min}}));
  EXPECT_TRUE(is_read(1_pct, {.release = {1h}}));
}

}  // namespace
}  // namespace ccguard::testing
