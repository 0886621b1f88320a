#include "sim/replay/replay_output.hpp"

#include "sim/logs/testing.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

struct ReplayOutput : LogDesk {
  const Instant start = from_epoch(1'800'000'000);
  Replay replay{.thresholds = {{80_pct, 90_pct}},
                .readings = 7,
                .usable_readings = 6,
                .skipped = 2,
                .sessions = 1,
                .estimated_times = 1,
                .peaks = {{101_pct, 93_pct}},
                .stops = {{Window::five_hour, Percent::of(80.5), start, start + 2h},
                          {Window::seven_day, 93_pct, start + 1h, start + 30h, true}},
                .assumptions = {"Times are guessed."}};
};

TEST_F(ReplayOutput, TextIsOnTheLocalClockAndMarksEstimates) {
  machine.utc_offset = 2h;
  EXPECT_EQ(replay_text(replay, host), R"(Replayed 7 readings of 1 session; 2 skipped.
- Times are guessed.

  Window         Threshold     Peak  Stops
  5-hour window        80%     101%      1
  weekly window        90%      93%      1

The guard would have stopped 2 times, for 1d6h in all:

  At (local time)   Window           Usage  Until               Wait
  Fri 15 Jan 10:00  5-hour window    80.5%  Fri 15 Jan 12:00   2h00m
 ~Fri 15 Jan 11:00  weekly window      93%  Sat 16 Jan 16:00    1d5h

 ~ An estimated time.
)");
}

TEST_F(ReplayOutput, TextTellsNoStopsFromNoLimits) {
  replay.stops.clear();
  EXPECT_THAT(replay_text(replay, host), HasSubstr("would not have stopped"));
  replay.usable_readings = 0;
  EXPECT_THAT(replay_text(replay, host), HasSubstr("had nothing to go by"));
}

TEST_F(ReplayOutput, JsonHasEveryFigure) {
  EXPECT_EQ(Json::parse(replay_json(replay)), Json::parse(R"({
    "readings": 7, "usable_readings": 6, "skipped": 2, "sessions": 1, "estimated_times": 1,
    "thresholds": {"five_hour": 80, "seven_day": 90, "spend_limit": null},
    "peaks": {"five_hour": 101, "seven_day": 93, "spend_limit": null},
    "blocked_seconds": 108000,
    "stops": [
      {"window": "five_hour", "used": 80.5, "at": 1800000000, "until": 1800007200},
      {"window": "seven_day", "used": 93, "at": 1800003600, "until": 1800108000,
       "at_estimated": true}],
    "assumptions": ["Times are guessed."]})"));
}

}  // namespace
}  // namespace ccsim::testing
