// Who gets the quota, through the hooks and the commands.
#include "guard/cli/testing.hpp"

namespace ccguard::testing {
namespace {

struct Quota : Terminal {
  MemoryHost client{machine};

  Quota() { environment["CLAUDE_PID"] = std::to_string(client.pid()); }

  static Json step(std::string_view session, const Json& more = Json::object()) {
    Json payload = event("ModStep", more);
    payload["session_id"] = session;
    return payload;
  }
  static Json agent_step(std::string_view session, std::string_view agent = "x") {
    return step(session, {{"agent_id", agent}, {"agent_name", "Review"}});
  }

  Json serve(const Json& line) { return ccguard({"serve"}, to_text(line) + '\n').json(); }
  std::string action(const Json& line) { return serve(line)["action"]; }

  void respond(std::string_view session, int used, std::string_view model = "claude-opus-4-6") {
    const Json report{{"session_id", session},
                      {"requested_at_ms", machine.clock.time_since_epoch().count()},
                      {"model", model},
                      {"usage", {{"input_tokens", 10}, {"output_tokens", 900}}},
                      {"rate_limits", five_hour(used)}};
    machine.clock += 1s;
    ccguard({"serve"}, to_text(report) + '\n');
  }
};

TEST_F(Quota, HeadroomHoldsScriptsAndScheduledTurnsButNotThePerson) {
  ccguard({"config", "headroom", "10"});
  EXPECT_THAT(fresh("A", five_hour(85)), HasSubstr("5h 85%/90 near"));
  EXPECT_TRUE(gate(prompt("hello")).passed());
  EXPECT_EQ(action(step("A", {{"origin", "scheduled-trigger"}})), "hold");
  const auto report_on = [&](const char* origin) {
    return action(step("A", {{"origin", "task-notification"}, {"reports_on", origin}}));
  };
  EXPECT_EQ(report_on("composer"), "pass");
  EXPECT_EQ(report_on("workflow"), "hold");
  EXPECT_THAT(ccguard({"check"}).err, HasSubstr("the threshold is 80% for background work"));
  EXPECT_THAT(ccguard({"status"}).out, HasSubstr("Clear for you, but background work is held"));
  const Json status = ccguard({"status", "--json"}).json();
  EXPECT_EQ(status["blocked"], false);
  EXPECT_EQ(status["background_blocked"], true);
  environment["CLAUDE_CODE_SESSION_ATTENDED"] = "0";
  EXPECT_TRUE(gate(prompt("hello")).held());
}

TEST_F(Quota, ABudgetCountsEachSessionsTokensByTheirModel) {
  environment["CC_GUARD_BUDGET_5H"] = "5";
  respond("A", 10);
  respond("B", 10, "claude-haiku-4-5");
  respond("A", 16);
  EXPECT_EQ(action(step("B")), "pass");
  EXPECT_THAT(serve(step("A"))["message"].get<std::string>(),
              HasSubstr("has spent 5 points of the 5-hour window (5h); its budget is 5"));
  EXPECT_THAT(repeat("B", five_hour(16)), HasSubstr("5h 16%/90 budget 1/5 ("));
  EXPECT_EQ(ccguard({"status", "--json", "--session", "A"}).json()["blocked"], true);
}

TEST_F(Quota, AProjectMayLowerABudgetAndNothingElseOfThis) {
  ccguard({"config", "budget_five_hour", "10"});
  ccguard({"config", "budget_7d", "10"});
  machine.put(paths.project_config(),
              R"({"budget_five_hour": 4, "budget_seven_day": 40, "release": "5h"})");
  EXPECT_EQ(ccguard({"config", "budget_five_hour"}).out, "4\n");
  EXPECT_EQ(ccguard({"config", "budget_seven_day"}).out, "10\n");
  const Outcome release = ccguard({"config", "release"});
  EXPECT_EQ(release.out, "none\n");
  EXPECT_THAT(release.err, HasSubstr("a project may only lower"));
}

TEST_F(Quota, HeldAgentsGoIntoAReleasedReserveInTurn) {
  ccguard({"config", "release", "30m"});
  respond("A", 93);
  respond("A", 95);
  RunningGate first = start_gate(agent_step("A", "x"));
  RunningGate second = start_gate(agent_step("A", "y"));
  EXPECT_THAT(first.step().out, HasSubstr("(in 29m)"));
  EXPECT_FALSE(second.step().exit_code);
  machine.clock = reset - 30min;
  EXPECT_EQ(first.step().exit_code, 0);
  EXPECT_THAT(second.step().out, HasSubstr("waiting for its turn"));
  respond("A", 96);
  EXPECT_EQ(second.step().exit_code, 0);
}

TEST_F(Quota, ASnoozeSaysWhatItReleasesAndReachesOnlyItsSession) {
  fresh("A", five_hour(91));
  RunningGate mine = start_gate(agent_step("1f0c22ab-mine"));
  RunningGate batch = start_gate(agent_step("1f77-batch"));
  mine.step();
  batch.step();
  EXPECT_THAT(ccguard({"status"}).out,
              HasSubstr(R"(agent "Review" in /project (session 1f0c22ab))"));
  EXPECT_THAT(ccguard({"snooze", "--session", "1f"}).err, HasSubstr("2 sessions begin with"));

  const Outcome narrow = ccguard({"snooze", "+5", "--session", "1f0c"});
  EXPECT_THAT(narrow.out, HasSubstr("up to 96%"));
  EXPECT_THAT(narrow.out, Not(HasSubstr("1f77")));
  EXPECT_EQ(mine.step().exit_code, 0);
  EXPECT_FALSE(batch.step().exit_code);
  fresh("A", five_hour(96));
  EXPECT_EQ(action(step("1f0c22ab-mine")), "stop");

  EXPECT_THAT(ccguard({"snooze"}).out, HasSubstr("(session 1f77-bat)"));
  EXPECT_THAT(ccguard({"resume", "--session", "1f77"}).out,
              HasSubstr("for every session is running"));
  EXPECT_EQ(batch.step().exit_code, 0);
}

TEST_F(Quota, ANarrowSnoozeThatCannotBeSavedLiftsNobody) {
  fresh("A", five_hour(91));
  MemoryHost host{machine, environment};
  host.before_call = [](Call call, Fd fd) {
    const bool fails = call == Call::write && fd > standard_error;
    return fails ? std::optional{std::errc::no_space_on_device} : std::nullopt;
  };
  EXPECT_EQ(run_ccguard(host, std::vector<std::string_view>{"snooze", "--session", "A"}), 1);
  EXPECT_THAT(host.err, HasSubstr("A plain `ccguard snooze` needs no disk"));
  EXPECT_TRUE(machine.detached.empty());
  EXPECT_TRUE(gate(prompt("hello")).stopped());
}

TEST_F(Quota, TheModelIsToldOnceToWindDownByTheModOrAHook) {
  ccguard({"config", "wind_down", "5"});
  fresh("A", five_hour(84));
  EXPECT_TRUE(gate(tool()).passed());
  fresh("A", five_hour(85));
  const Json told = gate(tool()).json();
  EXPECT_EQ(told.size(), 1);
  EXPECT_EQ(told["hookSpecificOutput"]["hookEventName"], "PreToolUse");
  EXPECT_THAT(told["hookSpecificOutput"]["additionalContext"].get<std::string>(),
              HasSubstr("save"));
  EXPECT_TRUE(gate(tool()).passed());
  EXPECT_EQ(serve(event("ModPrompt"))["winds_down"], true);
  EXPECT_TRUE(serve(agent_step("A")).contains("message"));
  EXPECT_EQ(serve(agent_step("A")), (Json{{"action", "pass"}}));
}

TEST_F(Quota, BadAmountsAreNamed) {
  for (const auto& words :
       std::vector<std::vector<std::string_view>>{{"snooze", "+0"},
                                                  {"snooze", "+five"},
                                                  {"config", "headroom", "101"},
                                                  {"config", "budget_5h", "0"},
                                                  {"config", "release", "soon"},
                                                  {"config", "wind_down", "on"}}) {
    const Outcome outcome = ccguard(words);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(words.back().substr(1)));
  }
}

}  // namespace
}  // namespace ccguard::testing
