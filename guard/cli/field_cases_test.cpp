// Faults that were reported in other tools of this kind, as far as the answer is particular to
// ccguard. What can be asked of any guard is in fixtures/probe.
#include "guard/cli/testing.hpp"

namespace ccguard::testing {
namespace {

using FieldCase = Terminal;

TEST_F(FieldCase, LimitsOfTheWrongTypeWipeNothing) {
  fresh("A", five_hour(95));
  for (const Json& limits : {five_hour(nullptr), five_hour("3"), Json::array()}) {
    fresh("B", limits);
    EXPECT_TRUE(gate().stopped()) << limits;
  }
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

}  // namespace
}  // namespace ccguard::testing
