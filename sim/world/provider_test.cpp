#include "sim/world/provider.hpp"

#include <gtest/gtest.h>

namespace ccsim {
namespace {

constexpr Instant opening = ccguard::from_epoch(1'800'000'000);

TEST(Provider, ChargesBothWindowsUpToTheWall) {
  Provider provider{
      {.five_hour = {true, 98_pct, 1h, Percent::of(1.5)}, .seven_day = {true, 0_pct, 9h, 1_pct}},
      opening};
  EXPECT_TRUE(provider.charge(opening));
  EXPECT_EQ(provider.headers(opening)[Window::five_hour], (Reading{99_pct, opening + 1h}));
  EXPECT_TRUE(provider.charge(opening));
  EXPECT_FALSE(provider.charge(opening + 1h - 1ms));
  EXPECT_EQ(provider.wall_until(opening + 1h - 1ms), opening + 1h);
  EXPECT_EQ(provider.usage(opening + 1h)[Window::seven_day], (Reading{2_pct, opening + 9h}));
}

TEST(Provider, AFiveHourPeriodOpensWithARequestAndAWeekFollowsAWeek) {
  Provider provider{AccountPlan{}, opening};
  const Instant later = opening + 400h + 3min;
  EXPECT_FALSE(provider.usage(later)[Window::five_hour]);
  provider.charge(later);
  EXPECT_EQ(provider.usage(later)[Window::five_hour], (Reading{1_pct, opening + 405h}));
  EXPECT_EQ(provider.usage(later)[Window::seven_day], (Reading{0_pct, opening + 408h}));
}

}  // namespace
}  // namespace ccsim
