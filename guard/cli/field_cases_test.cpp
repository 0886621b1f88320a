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

struct OneAnswer : Terminal {
  /// What the gate, `check`, `status` and the status line each say of a session.
  void expect_all_say(bool blocked, const std::string& session, const Json& limits) {
    environment["CLAUDE_CODE_SESSION_ID"] = session;
    EXPECT_EQ(repeat(session, limits).find("BLOCKED") != std::string::npos, blocked);
    EXPECT_EQ(gate(event("PreToolUse", {{"session_id", session}})).stopped(), blocked);
    EXPECT_EQ(ccguard({"check"}).exit_code, blocked ? 1 : 0);
    EXPECT_EQ(ccguard({"status", "--json"}).json()["blocked"], blocked);
    EXPECT_EQ(ccguard({"status"}).out.starts_with("Blocked"), blocked);
  }
};

TEST_F(OneAnswer, ForAnApiKeyAndForOneThatWasDeclined) {
  fresh("A", five_hour(95));
  expect_all_say(true, "new", nullptr);
  environment["ANTHROPIC_API_KEY"] = "secret";
  expect_all_say(false, "new", nullptr);
  EXPECT_THAT(ccguard({"status"}).out, HasSubstr("another payer"));
  expect_all_say(true, "A", five_hour(95));
}

TEST_F(OneAnswer, ForASessionWithNoLimits) {
  fresh("A", five_hour(95));
  fresh("B", nullptr);
  expect_all_say(false, "B", nullptr);
}

TEST_F(OneAnswer, ForAHoldThatIsOlderThanMaxAge) {
  fresh("A", five_hour(95));
  auto held = start_gate(agent_tool());
  held.step();
  machine.clock += 20min;
  ASSERT_TRUE(held.step().held());
  EXPECT_THAT(repeat("B", nullptr), HasSubstr("95%/90 BLOCKED"));
  EXPECT_EQ(ccguard({"status", "--json"}).json()["blocked"], true);
}

TEST_F(FieldCase, StatusShowsTheOtherLogin) {
  const auto both = [&](int used, Duration later) {
    const auto at = [&](Duration ahead) { return to_epoch(machine.clock + ahead + later); };
    return Json{{"five_hour", {{"used_percentage", used}, {"resets_at", at(1h)}}},
                {"seven_day", {{"used_percentage", 1}, {"resets_at", at(48h)}}}};
  };
  fresh("A", both(95, 0h));
  fresh("B", both(9, 1h));
  EXPECT_THAT(ccguard({"status"}).out,
              HasSubstr("Another login in this folder:\n  5-hour window: 95% used"));
}

}  // namespace
}  // namespace ccguard::testing
