#include "guard/core/pace.hpp"

#include <gmock/gmock.h>

#include "guard/core/blocks.hpp"
#include "guard/core/decision.hpp"
#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

constexpr Instant week_end = noon + 168h;
constexpr Reading first_of_week{45_pct, week_end};

Settings paced(Percent first = 30_pct) {
  return {.pace = {first, Origin::user}};
}

std::optional<Percent> weekly_at(Instant now, const Settings& settings = paced()) {
  return threshold_at(Window::seven_day, settings, first_of_week, now).value;
}

Account early_spender() {
  Account account;
  store(account, Window::seven_day, first_of_week.used, week_end);
  return account;
}

void block_by_pace(Logins& logins, const Settings& settings, std::string_view session_id,
                   Instant now) {
  begin_block(logins[0], find_breach(logins[0], settings, now, noon).value(), settings, session_id,
              now);
}

TEST(Pace, RisesInDailyStepsToTheFullThreshold) {
  std::vector<std::optional<Percent>> days;
  for (Instant day = noon; day < week_end; day += 24h) days.push_back(weekly_at(day));
  EXPECT_THAT(days, ::testing::ElementsAre(30_pct, 40_pct, 50_pct, 60_pct, 70_pct, 80_pct, 90_pct));
  EXPECT_EQ(weekly_at(noon + 24h - 1ms), 30_pct);
  EXPECT_EQ(weekly_at(noon - 48h), 30_pct);
  EXPECT_EQ(weekly_at(noon + 24h, paced(20_pct)), 32_pct);
}

TEST(Pace, NeverRaisesAThresholdAndLeavesOtherWindowsAlone) {
  EXPECT_EQ(weekly_at(noon, paced(95_pct)), 90_pct);
  EXPECT_EQ(threshold_at(Window::five_hour, paced(), first_of_week, noon).value, 90_pct);
  Settings unguarded = paced();
  unguarded.thresholds[Window::seven_day].value.reset();
  EXPECT_EQ(weekly_at(noon, unguarded), std::nullopt);
}

TEST(Pace, ABreachLastsUntilTheStepThatClearsIt) {
  const Breach breach = find_breach(early_spender(), paced(), noon, noon).value();
  EXPECT_EQ(breach.limit.most, 30_pct);
  EXPECT_EQ(breach.until, noon + 48h);
  for (const auto& [used, until] : {std::pair{40_pct, noon + 48h}, {90_pct, week_end}}) {
    Account account;
    store(account, Window::seven_day, used, week_end);
    EXPECT_EQ(find_breach(account, paced(), noon, noon).value().until, until);
  }
}

TEST(Pace, AnUnattendedRunWaitsForAStepWithinMaxHold) {
  Settings settings = paced();
  settings.max_hold.value = 48h;
  const Event event{.point = Point::before_tool, .presence = Presence::headless};
  EXPECT_EQ(decide(early_spender(), {}, settings, event, noon).action, Action::hold);
}

TEST(Pace, AnySessionEndsItsBlockAtThatStep) {
  Logins logins{early_spender()};
  block_by_pace(logins, paced(), "a", noon);
  end_lifted_blocks(logins, {}, "b", {}, noon + 47h);
  EXPECT_TRUE(has_block(logins));
  end_lifted_blocks(logins, {}, "b", {}, noon + 48h);
  EXPECT_FALSE(has_block(logins));
}

TEST(Pace, ABlockLastsToALaterStepIfUsageRisesMeanwhile) {
  Logins logins{early_spender()};
  block_by_pace(logins, paced(), "a", noon);
  store(logins[0], Window::seven_day, 50_pct, week_end);
  end_lifted_blocks(logins, {}, "b", {}, noon + 71h);
  EXPECT_TRUE(has_block(logins));
  end_lifted_blocks(logins, {}, "b", {}, noon + 72h);
  EXPECT_FALSE(has_block(logins));
}

TEST(Pace, AStricterSessionTakesOverABlockWhoseStepHasCome) {
  Logins logins{early_spender()};
  block_by_pace(logins, paced(), "a", noon);
  block_by_pace(logins, paced(10_pct), "b", noon + 48h);
  end_lifted_blocks(logins, paced(10_pct), "b", {}, noon + 48h);
  EXPECT_EQ(logins[0].windows[Window::seven_day].block, (Block{90_pct, "b", 10_pct}));
}

}  // namespace
}  // namespace ccguard::testing
