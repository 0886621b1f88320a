#include "guard/hook/testing.hpp"

namespace ccguard::testing {
namespace {

using Sensor = Desk;

TEST_F(Sensor, ShowsBothWindowsAgainstTheirThresholds) {
  EXPECT_EQ(repeat("A", nullptr), "ccguard: no reading yet\n");
  EXPECT_EQ(fresh("A", {{"five_hour", window(14)}, {"seven_day", window(85.5)}}),
            "5h 14%/90 (1h00m) · 7d 85.5%/90 near (1h00m)\n");
  EXPECT_THAT(fresh("A", five_hour(90)), HasSubstr("5h 90%/90 BLOCKED"));
  machine.clock += 20min;
  EXPECT_THAT(repeat("A", five_hour(90)), HasSubstr("7d 85.5%/90 stale (40m)"));
}

TEST_F(Sensor, ShowsHoldsModesAndBadSettings) {
  fresh("A", five_hour(95));
  {
    auto held = start_gate(agent_tool());
    held.step();
    EXPECT_THAT(repeat("A", five_hour(95)), HasSubstr("holding 1"));
  }
  EXPECT_THAT(repeat("A", five_hour(95)), Not(HasSubstr("holding")));
  environment["CC_GUARD_MODE"] = "observe";
  EXPECT_THAT(repeat("A", five_hour(95)), HasSubstr("95%/90 over (1h00m) · observing"));
  environment["CC_GUARD_OFF"] = "1";
  environment["CC_GUARD_7D"] = "lots\n";
  EXPECT_THAT(repeat("A", five_hour(95)),
              HasSubstr("guard off · bad setting: CC_GUARD_7D: \"lots?\""));
}

TEST_F(Sensor, DoesNotSayBlockedInASessionOnAnApiKey) {
  fresh("A", five_hour(95));
  environment["ANTHROPIC_API_KEY"] = "made-up";
  EXPECT_THAT(fresh("B", nullptr), HasSubstr("95%/90 over"));
}

TEST_F(Sensor, UsesColourUnlessAskedNotTo) {
  environment.erase("NO_COLOR");
  EXPECT_EQ(fresh("A", five_hour(95)), "\x1b[31m5h 95%/90 BLOCKED (1h00m)\x1b[0m\n");
}

TEST_F(Sensor, LogsChangedReadingsAndNothingElseOfThePayload) {
  run(run_sensor,
      to_text({{"session_id", "A"}, {"cwd", "/secret"}, {"rate_limits", five_hour(10)}}));
  fresh("A", five_hour(10));
  machine.clock += 5s;
  fresh("A", five_hour(11));
  EXPECT_EQ(machine.get(paths.readings()),
            R"({"ccguard_log":1,"ts":1800000000,"session_id":"A","rate_limits":)"
            R"({"five_hour":{"used_percentage":10,"resets_at":1800003600}}})"
            "\n"
            R"({"ccguard_log":1,"ts":1800000005,"session_id":"A","rate_limits":)"
            R"({"five_hour":{"used_percentage":11,"resets_at":1800003600}}})"
            "\n");
}

TEST_F(Sensor, NamesBadInputAndKeepsTheState) {
  fresh("A", five_hour(95));
  const auto outcome = run(run_sensor, R"({"rate_limits": )");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("bad input"));
  EXPECT_TRUE(gate().stopped());
}

TEST_F(Sensor, TakesInUsageFromZeroToAThousandAndNoOther) {
  fresh("A", five_hour(95));
  for (const double absurd : {-0.01, -1.0, 1000.01}) {
    EXPECT_THAT(fresh("A", five_hour(absurd)), HasSubstr("5h 95%/90 BLOCKED")) << absurd;
  }
  EXPECT_THAT(fresh("A", five_hour(0)), HasSubstr("5h 0%/90"));
  EXPECT_THAT(fresh("A", five_hour(1000)), HasSubstr("5h 1000%/90"));
}

TEST_F(Sensor, RebuildsACorruptState) {
  machine.put(paths.state(), "\x01garbage\n[[[\n");
  fresh("A", five_hour(95));
  EXPECT_TRUE(gate().stopped());
  EXPECT_THAT(machine.get(paths.state()).value(), Not(HasSubstr("[[[")));
}

TEST_F(Sensor, ClearInAnIdleTerminalDoesNotBringItsOldValueBack) {
  environment["CLAUDE_PID"] = "7";
  fresh("idle", five_hour(71));
  environment["CLAUDE_PID"] = "8";
  fresh("A", five_hour(98));
  machine.clock += 1min;
  const auto start_session = [&](const char* id, const char* pid) {
    environment["CLAUDE_PID"] = pid;
    const Json cost{{"total_duration_ms", 20}, {"total_api_duration_ms", 0}};
    return run(run_sensor,
               to_text({{"session_id", id}, {"cost", cost}, {"rate_limits", five_hour(71)}}))
        .out;
  };
  EXPECT_THAT(start_session("cleared", "7"), HasSubstr("5h 98%"));
  EXPECT_THAT(start_session("new", "9"), HasSubstr("5h 71%"));
}

TEST_F(Sensor, AnIdleSessionStaysKnownWhileManyOthersComeAndGo) {
  fresh("idle", seven_day(95));
  fresh("A", seven_day(95));
  fresh("A", seven_day(5));
  for (int i = 0; i < 300; ++i) {
    fresh(std::to_string(i), nullptr);
    if (i % 50 == 0) repeat("idle", seven_day(95));
  }
  EXPECT_TRUE(gate().passed());
}

}  // namespace
}  // namespace ccguard::testing
