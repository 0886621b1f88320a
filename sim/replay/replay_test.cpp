#include "sim/replay/replay.hpp"

#include <fstream>

#include "guard/hook/store.hpp"
#include "sim/logs/testing.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

struct Replaying : LogDesk {
  const Instant start = machine.clock;
  Settings settings;

  Replay replay_of(const std::vector<std::string>& logs) {
    return replay_logs(host, logs, settings, [](const std::string&) {}).value();
  }
  Replay replay(std::string bytes) {
    machine.put("/log", std::move(bytes));
    return replay_of({"/log"});
  }
  std::string after(Duration delay, std::string_view session, const Json& limits) const {
    return line(session, to_epoch(start + delay), limits);
  }
};

TEST_F(Replaying, CountsRecordsWithOrWithoutLimits) {
  const Replay got = replay(after(0s, "A", five_hour(50)) + "oops\n" + after(1s, "B", {}) +
                            after(2s, "A", five_hour(40)));
  EXPECT_EQ(got.readings, 3U);
  EXPECT_EQ(got.skipped, 1U);
  EXPECT_EQ(got.sessions, 2U);
  EXPECT_EQ(got.peaks[Window::five_hour], 50_pct);
  EXPECT_THAT(got.stops, IsEmpty());
}

TEST_F(Replaying, APeriodStopsOnceThoughUsageDipsAndTheResetJitters) {
  auto log =
      after(0s, "A", five_hour(89)) + after(1s, "A", five_hour(90)) + after(2s, "A", five_hour(10));
  reset += 1s;
  log += after(3s, "A", five_hour(95));
  reset = start + 6h;
  EXPECT_THAT(replay(log + after(2h, "A", five_hour(91))).stops,
              ElementsAre(Stop{Window::five_hour, 90_pct, start + 1s, start + 1h},
                          Stop{Window::five_hour, 91_pct, start + 2h, start + 6h}));
}

TEST_F(Replaying, TwoWindowsAtOnceAreTwoStopsAndOneWait) {
  const Replay got = replay(after(0s, "A", {{"five_hour", window(91)}, {"seven_day", window(92)}}));
  EXPECT_THAT(got.stops, ElementsAre(Stop{Window::five_hour, 91_pct, start, reset},
                                     Stop{Window::seven_day, 92_pct, start, reset}));
  EXPECT_EQ(blocked_time(got), 1h);
}

TEST_F(Replaying, UnderAPaceAStopLastsUntilTheStepThatClearsIt) {
  settings.pace.value = 30_pct;
  reset = start + 168h;
  EXPECT_THAT(replay(after(0s, "A", {{"seven_day", window(35)}})).stops,
              ElementsAre(Stop{Window::seven_day, 35_pct, start, start + 24h}));
}

TEST_F(Replaying, StopsComeInOrderThoughTheLogDoesNot) {
  const auto earlier = after(0s, "A", five_hour(91));
  reset = start + 10h;
  const Replay got = replay(after(8h, "A", five_hour(92)) + earlier);
  EXPECT_THAT(got.stops, ElementsAre(Stop{Window::five_hour, 91_pct, start, start + 1h},
                                     Stop{Window::five_hour, 92_pct, start + 8h, reset}));
  EXPECT_EQ(blocked_time(got), 3h);
}

TEST_F(Replaying, AReadingOfAClosedPeriodStopsNothing) {
  EXPECT_THAT(replay(after(2h, "A", five_hour(99))).stops, IsEmpty());
}

TEST_F(Replaying, AnswersForAGuardThatIsOffOrOnlyObserves) {
  settings.off.value = true;
  settings.mode.value = Mode::observe;
  EXPECT_EQ(replay(after(0s, "A", five_hour(99))).stops.size(), 1U);
}

TEST_F(Replaying, ALogWithNoTimesStopsAtAnEstimatedOne) {
  const Replay got = replay(to_text({{"rate_limits", five_hour(95)}}));
  EXPECT_EQ(got.estimated_times, 1U);
  EXPECT_THAT(got.stops, ElementsAre(Stop{Window::five_hour, 95_pct, reset - 5h, reset, true}));
}

/// The real client's recording goes through the real sensor and gate, at one threshold.
struct RecordedClient : Replaying, ::testing::WithParamInterface<std::tuple<Window, int, int>> {
  std::string recording;
  std::vector<Stop> refusals;  ///< The first of each period.

  void SetUp() override {
    const auto [limited, threshold, periods_over] = GetParam();
    machine.put(paths.config(), to_text({{window_traits[limited].key, threshold}}));
    const auto context = Context::load(host).value();
    settings = context.settings;

    std::ifstream file{FIXTURES_DIR "/logs/real-client.jsonl"};
    for (std::string text; std::getline(file, text); recording += text + '\n') {
      const Json record = Json::parse(text);
      machine.clock = from_epoch(record["ts"]);
      run(run_sensor, to_text(record["payload"]));
      Json typed = prompt("go on");
      typed["session_id"] = record["payload"]["session_id"];
      if (gate(typed).passed()) continue;
      const auto cause = read_state(context, "")->logins.front().windows[limited].reading.value();
      if (!refusals.empty() && refusals.back().until == cause.resets_at) continue;
      refusals.push_back({limited, cause.used, machine.clock, cause.resets_at});
    }
    ASSERT_EQ(std::ssize(refusals), periods_over);
  }
};

TEST_P(RecordedClient, ReplayStopsWhereTheRealGateDoes) {
  EXPECT_EQ(replay(recording).stops, refusals);
}

TEST_P(RecordedClient, TheLogThatTheSensorWroteGivesTheSameStops) {
  EXPECT_EQ(replay_of(sensor_logs(host).value()).stops, refusals);
}

INSTANTIATE_TEST_SUITE_P(Thresholds, RecordedClient,
                         ::testing::Values(std::tuple{Window::five_hour, 5, 2},
                                           std::tuple{Window::five_hour, 51, 1},
                                           std::tuple{Window::five_hour, 60, 0},
                                           std::tuple{Window::seven_day, 20, 1}));

}  // namespace
}  // namespace ccsim::testing
