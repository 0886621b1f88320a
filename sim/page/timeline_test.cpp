#include "sim/page/timeline.hpp"

#include <gmock/gmock.h>

namespace ccsim {
namespace {

using namespace ccguard;

TEST(Timeline, UsageFallsToZeroAtAResetButNotAtOneThatMoved) {
  Timeline timeline;
  timeline.logged.add(from_epoch(100), {10_pct, from_epoch(500)});
  timeline.logged.add(from_epoch(200), {30_pct, from_epoch(900)});
  timeline.logged.add(from_epoch(1000), {5_pct, from_epoch(2000)});
  const Json json = timeline_json(Window::five_hour, timeline, {});
  EXPECT_EQ(json["logged"], Json::parse("[[100,10], [200,30], [900,0], [1000,5], [2000,0]]"));
  EXPECT_EQ(json["resets"], Json::parse("[900, 2000]"));
  EXPECT_EQ(json["threshold"].size(), 1);
  EXPECT_THAT(timeline_json(Window::five_hour, timeline, {.thresholds = {}})["threshold"],
              ::testing::IsEmpty());
}

TEST(Timeline, WeeksWithNoReadingsAreAGap) {
  Timeline timeline;
  timeline.logged.add(from_epoch(100), {10_pct, from_epoch(500)});
  timeline.logged.add(from_epoch(900'000), {5_pct, from_epoch(901'000)});
  EXPECT_EQ(timeline_json(Window::five_hour, timeline, {})["logged"],
            Json::parse("[[100,10], [500,0], [500,null], [900000,5], [901000,0]]"));
}

TEST(Timeline, APacedThresholdRisesDailyAndStartsAgainAtTheReset) {
  constexpr std::int64_t day = 86'400;
  Timeline timeline;
  timeline.logged.add(from_epoch(day), {10_pct, from_epoch(7 * day)});
  timeline.logged.add(from_epoch(8 * day), {10_pct, from_epoch(14 * day)});
  const Json steps = timeline_json(Window::seven_day, timeline, {.pace = {30_pct}})["threshold"];
  ASSERT_EQ(steps.size(), 14);
  for (int index = 0; index < 14; ++index) {
    EXPECT_EQ(steps.at(static_cast<std::size_t>(index)), (Json{index * day, 30 + index % 7 * 10}));
  }
}

}  // namespace
}  // namespace ccsim
