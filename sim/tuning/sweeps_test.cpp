#include "sim/tuning/sweeps.hpp"

#include <gtest/gtest.h>

#include "sim/world/scenario_format.hpp"

namespace ccsim {
namespace {

TEST(StallSweep, AShortWindowFailsHealthyAgentsAndALongOneIsSlowToNoticeDeadOnes) {
  const Scenario scenario =
      load_scenario(FIXTURES_DIR "/scenarios/workflow-under-stalls.json").value();
  const Json rows = sweep_stalls(scenario, {30s, 20min}, {15min}, 30);
  EXPECT_GT(rows[0]["fail_low"], rows[1]["fail_high"]);
  EXPECT_GT(rows[0]["restart_points"], rows[1]["restart_points"]);
  EXPECT_EQ(rows[0]["notice_seconds"], 30);
  EXPECT_GT(rows[1]["notice_seconds"], 180);
}

TEST(StallSweep, CountsWhatRestartsAndAResumeWaste) {
  // The first agent fails six attempts of two requests. The second, of three, would run again.
  const auto scenario =
      parse_scenario(R"({"sessions": [{"turns": [{"steps": [{"kind": "workflow", "stages": [
      {"kind": "parallel", "agents": [{"tools": 1, "troubles": ["pings_only", "pings_only", "pings_only",
                                                             "pings_only", "pings_only", "pings_only"]}]},
      {"agents": [{"tools": 2}]}]}]}]}]})");
  const Json row = sweep_stalls(scenario.value(), {10s}, {5min}, 2)[0];
  EXPECT_EQ(row["fail_percent"], 100);
  EXPECT_EQ(row["restart_points"], 12);
  EXPECT_EQ(row["resume_points"], 3);
}

TEST(BreakerSweep, ABreakerSavesItemsFromAnOutageAndItsCooldownCostsTime) {
  const Json rows =
      sweep_breaker({.items = 40, .between_outages = 1h}, {3, 1000}, {1min, 30min}, 10);
  EXPECT_LT(rows[0]["failed_items"], rows[2]["failed_items"]);
  EXPECT_LT(rows[0]["idle_minutes"], rows[1]["idle_minutes"]);
  EXPECT_GT(rows[0]["wasted_attempts"], rows[1]["wasted_attempts"]);
  EXPECT_EQ(rows[2]["openings"], 0);
}

}  // namespace
}  // namespace ccsim
