#include "sim/whatif/scaling.hpp"

#include <gmock/gmock.h>

#include "property_tests/people/calibration.hpp"
#include "sim/whatif/counterfactual.hpp"

namespace ccsim {
namespace {

constexpr Instant first_day = ccguard::from_epoch(1'800'000'000);

/// 100 responses of one price on the first day, and 400 on the second.
std::vector<PricedResponse> two_days() {
  std::vector<PricedResponse> responses;
  responses.reserve(500);
  for (int each = 0; each < 500; ++each) {
    responses.push_back({first_day + (each < 100 ? each * 10s : 24h + (each - 100) * 10s), 7});
  }
  return responses;
}

std::vector<Percent> unguarded_peaks(const Demand& demand, Window window) {
  return run_counterfactual(demand, {.thresholds = {}}, Horizon::all_work_done).peaks[window];
}

TEST(Scaling, OneReadingGivesEveryOtherPeriodItsSize) {
  const Anchor reading{Window::five_hour, first_day + 26h, {80_pct, first_day + 29h}};
  const Demand demand = scaled_demand(two_days(), {reading}).value();
  EXPECT_THAT(unguarded_peaks(demand, Window::five_hour), ::testing::ElementsAre(20_pct, 80_pct));
  EXPECT_FALSE(demand.has(Window::seven_day));
  EXPECT_THAT(demand.assumptions,
              ::testing::ElementsAre(::testing::HasSubstr("80 points of the 5-hour")));
}

TEST(Scaling, IsSurerWithMoreReadings) {
  const Anchor early{Window::five_hour, first_day + 1h, {20_pct, first_day + 5h}};
  const Anchor late{Window::five_hour, first_day + 26h, {80_pct, first_day + 29h}};
  EXPECT_LT(scaled_demand(two_days(), {early, late})->doubt_percent,
            scaled_demand(two_days(), {early})->doubt_percent);
}

TEST(Scaling, NeedsSomePointsThatLocalResponsesExplain) {
  EXPECT_FALSE(
      scaled_demand(two_days(), {{Window::five_hour, first_day + 1h, {2_pct, first_day + 5h}}}));
  EXPECT_FALSE(
      scaled_demand(two_days(), {{Window::five_hour, first_day + 9h, {50_pct, first_day + 13h}}}));
  EXPECT_FALSE(scaled_demand({}, {{Window::five_hour, first_day, {50_pct, first_day + 5h}}}));
}

TEST(Scaling, IntervalsCoverUsersWhoseReadingsAreHidden) {
  EXPECT_GE(interval_coverage(2000, 25, 4, Life::changing, Known::first_day).at("all"), 0.85);
}

}  // namespace
}  // namespace ccsim
