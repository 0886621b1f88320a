#include "sim/logs/time_estimator.hpp"

#include <gtest/gtest.h>

namespace ccsim {
using namespace ccguard;
namespace {

struct TimeEstimates : ::testing::Test {
  const Instant reset = from_epoch(1'800'000'000);
  TimeEstimator estimator;
  Duration api_time{};

  Instant repeat(const std::string& session, Duration age, Instant resets_at,
                 Window window = Window::five_hour) {
    Record record{.report = {.session_id = session, .api_time = api_time, .session_age = age},
                  .at_estimated = true};
    record.report.readings[window] = {50_pct, resets_at};
    estimator.date(record);
    return record.at;
  }
  Instant fresh(const std::string& session, Duration age, Instant resets_at) {
    api_time += 1s;
    return repeat(session, age, resets_at);
  }
};

TEST_F(TimeEstimates, StartWithThePeriodAndFollowTheSessionsAge) {
  EXPECT_EQ(fresh("A", 1h, reset), reset - 5h);
  EXPECT_EQ(fresh("A", 3h, reset), reset - 3h);
  EXPECT_EQ(fresh("B", 1min, reset), reset - 3h);
  EXPECT_EQ(fresh("A", 4h, reset + 9h), reset + 4h);
}

TEST_F(TimeEstimates, FallBackOnTheWeeklyWindow) {
  EXPECT_EQ(repeat("A", 1h, reset, Window::seven_day), reset - std::chrono::days{7});
}

TEST_F(TimeEstimates, PassTheResetOnlyForAnIdleSession) {
  fresh("A", 0h, reset);
  EXPECT_EQ(fresh("A", 6h, reset), reset - 1s);
  EXPECT_EQ(repeat("A", 7h, reset), reset - 1s + 1h);
}

TEST_F(TimeEstimates, RecoverFromAnAbsurdReset) {
  fresh("A", 0h, reset + std::chrono::days{9999});
  EXPECT_LT(fresh("A", 1h, reset), reset);
}

TEST_F(TimeEstimates, GoOnFromATimeThatTheLogGives) {
  Record timed{.report = {.session_id = "A", .session_age = 1h}, .at = reset - 2h};
  estimator.date(timed);
  EXPECT_EQ(timed.at, reset - 2h);
  EXPECT_EQ(fresh("A", 90min, reset), reset - 90min);
}

}  // namespace
}  // namespace ccsim
