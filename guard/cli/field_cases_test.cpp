// Faults that were reported in other tools of this kind. Those that need a real process (SIGKILL,
// a pipe left open) are in property_tests/binary.
#include "guard/cli/testing.hpp"

namespace ccguard::testing {
namespace {

using FieldCase = Terminal;

TEST_F(FieldCase, AnEpochArrivesAsThePercentage) {
  fresh("A", {{"five_hour", window(1800003600)}, {"seven_day", window(20)}});
  EXPECT_TRUE(gate().passed());
  fresh("A", {{"five_hour", window(1800003600)}, {"seven_day", window(95)}});
  EXPECT_THAT(gate().out, HasSubstr("weekly window"));
}

TEST_F(FieldCase, OverageIsARealValue) {
  fresh("A", five_hour(80));
  fresh("A", five_hour(101));
  EXPECT_THAT(gate().out, HasSubstr("101%"));
}

TEST_F(FieldCase, APayloadWithoutLimitsWipesNothing) {
  fresh("A", five_hour(95));
  run(run_sensor, R"({"session_id": "B"})");
  EXPECT_TRUE(gate().stopped());
  for (const Json& limits : {Json{}, seven_day(10), Json{{"five_hour", nullptr}},
                             five_hour(nullptr), five_hour(-1), five_hour("3"), Json::array()}) {
    fresh("B", limits);
    EXPECT_TRUE(gate().stopped()) << limits;
  }
}

TEST_F(FieldCase, AnIdleTerminalsOldValueOverwritesNothing) {
  fresh("B", five_hour(71));
  fresh("A", five_hour(98));
  repeat("B", five_hour(71));
  EXPECT_TRUE(gate().stopped());
}

TEST_F(FieldCase, TheProviderLowersUsage) {
  fresh("A", seven_day(95));
  fresh("B", seven_day(95));
  fresh("A", seven_day(5));
  EXPECT_TRUE(gate().passed());
  repeat("B", seven_day(95));
  EXPECT_TRUE(gate().passed());
}

TEST_F(FieldCase, AClosedWindowDoesNotBlock) {
  reset = machine.clock + 1min;
  fresh("A", five_hour(99));
  machine.clock = reset;
  EXPECT_TRUE(gate().passed());
}

TEST_F(FieldCase, TwoAccountsDoNotMix) {
  environment["CLAUDE_CONFIG_DIR"] = "/work";
  fresh("A", five_hour(95));
  environment["CLAUDE_CONFIG_DIR"] = "/private";
  fresh("A", five_hour(10));
  EXPECT_TRUE(gate().passed());
  environment["CLAUDE_CONFIG_DIR"] = "/work";
  EXPECT_TRUE(gate().stopped());
}

TEST_F(FieldCase, TheResetTimeComesInSeveralForms) {
  const auto stored_reset = [&](const Json& resets_at) {
    machine.files.clear();
    fresh("A", {{"five_hour", {{"used_percentage", 95}, {"resets_at", resets_at}}}});
    return ccguard({"status", "--json"}).json()["windows"]["five_hour"]["resets_at"];
  };
  EXPECT_EQ(stored_reset(1800003600), 1800003600);
  EXPECT_EQ(stored_reset("2027-01-15T09:00:00Z"), 1800003600);
  EXPECT_EQ(stored_reset("2027-01-15T09:59:59.712345+01:00"), 1800003600);
  EXPECT_EQ(stored_reset("soon"), nullptr);
}

TEST_F(FieldCase, FloatNoiseIsRoundedAndOneIsNoFraction) {
  EXPECT_THAT(fresh("A", five_hour(14.000000000000002)), HasSubstr("5h 14%"));
  EXPECT_THAT(fresh("A", five_hour(1.0)), HasSubstr("5h 1%"));
  EXPECT_TRUE(gate().passed());
}

TEST_F(FieldCase, StoppingIsNeverBlocked) {
  fresh("A", five_hour(99));
  EXPECT_TRUE(gate(event("Stop")).passed());
  EXPECT_TRUE(gate(event("SubagentStop", {{"agent_id", "x"}})).passed());
}

TEST_F(FieldCase, TheGateDoesNotBlockItsOwnWayOut) {
  fresh("A", five_hour(95));
  const Json mention{{"command", "ccguard snooze"}, {"prompt", "[guard-bypass]"}};
  EXPECT_TRUE(
      gate(event("PreToolUse", {{"tool_name", "Agent"}, {"tool_input", mention}})).stopped());
  EXPECT_TRUE(gate(prompt("<task-notification>[guard-bypass]")).held());
  EXPECT_TRUE(gate(prompt("[guard-bypass] go on")).passed());
  EXPECT_TRUE(gate(prompt("go on")).stopped());
  ccguard({"snooze"});
  EXPECT_TRUE(gate(prompt("go on")).passed());
}

TEST_F(FieldCase, ToolsThatEndOrPostponeWorkPass) {
  fresh("A", five_hour(95));
  EXPECT_TRUE(gate(tool("ScheduleWakeup")).passed());
  EXPECT_TRUE(gate(tool("TaskStop")).passed());
}

}  // namespace
}  // namespace ccguard::testing
