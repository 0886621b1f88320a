#include "guard/core/forecast.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

constexpr Instant evening_reset = noon + 4h;

std::optional<Forecast> outlook(const std::vector<Sample>& history, Percent used,
                                std::optional<Percent> threshold = 90_pct) {
  return forecast(Window::five_hour, history, {used, evening_reset}, threshold, noon);
}

Sample ago(Duration age, Percent used, Instant resets_at = evening_reset) {
  return {noon - age, {used, resets_at}};
}

TEST(Forecast, ExtendsTheRateToTheThreshold) {
  const auto result = outlook({ago(30min, 40_pct), ago(1min, 50_pct)}, 50_pct).value();
  EXPECT_DOUBLE_EQ(result.points_per_hour, 20);
  EXPECT_EQ(result.threshold_at, noon + 2h);
}

TEST(Forecast, LooksBackAnHourOrForTheWeekADay) {
  const std::vector history{ago(3h, 5_pct), ago(2h, 40_pct), ago(1min, 50_pct)};
  EXPECT_DOUBLE_EQ(outlook(history, 50_pct).value().points_per_hour, 10);
  const auto weekly = forecast(Window::seven_day, history, {50_pct, evening_reset}, 90_pct, noon);
  EXPECT_DOUBLE_EQ(weekly.value().points_per_hour, 15);
}

TEST(Forecast, DoesNotReachAcrossAResetOrADrop) {
  for (const Sample& before : {ago(50min, 1_pct, noon - 40min), ago(50min, 45_pct)}) {
    EXPECT_DOUBLE_EQ(outlook({before, ago(30min, 40_pct)}, 50_pct).value().points_per_hour, 20);
  }
}

TEST(Forecast, SaysNothingOfTooShortAHistory) {
  EXPECT_FALSE(outlook({}, 50_pct));
  EXPECT_FALSE(outlook({ago(119s, 49_pct)}, 50_pct));
}

TEST(Forecast, NamesNoTimeIfTheThresholdIsNotAhead) {
  EXPECT_FALSE(outlook({ago(1h, 50_pct)}, 50_pct).value().threshold_at) << "idle";
  EXPECT_FALSE(outlook({ago(1h, 40_pct)}, 50_pct).value().threshold_at) << "resets first";
  EXPECT_FALSE(outlook({ago(1h, 40_pct)}, 90_pct).value().threshold_at) << "there already";
  EXPECT_FALSE(outlook({ago(1h, 0_pct)}, 50_pct, std::nullopt).value().threshold_at);
}

}  // namespace
}  // namespace ccguard::testing
