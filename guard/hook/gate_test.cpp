#include "guard/hook/testing.hpp"

namespace ccguard::testing {
namespace {

struct OverThreshold : Desk {
  OverThreshold() { fresh("A", five_hour(95)); }
};

TEST_F(OverThreshold, EachEventGetsTheReplyThatEndsTheTurn) {
  EXPECT_EQ(gate(prompt("hello")).json()["decision"], "block");
  const Json before = gate(tool()).json();
  EXPECT_EQ(before["continue"], false);
  EXPECT_EQ(before["hookSpecificOutput"]["hookEventName"], "PreToolUse");
  EXPECT_EQ(before["hookSpecificOutput"]["permissionDecision"], "deny");
  EXPECT_EQ(gate(event("PostToolBatch")).json()["continue"], false);
  EXPECT_EQ(gate(event("PreCompact", {{"trigger", "manual"}})).json()["decision"], "block");
  EXPECT_TRUE(gate(event("SomethingNew")).passed());
}

TEST_F(OverThreshold, TheMessageSaysWhatWhyUntilWhenAndHowToGoOn) {
  machine.utc_offset = 2h;
  machine.clock += 3min;
  environment["CC_GUARD_5H"] = "80";
  const std::string message = gate().json()["stopReason"];
  for (const char* part :
       {"5-hour window", "95%", "80% (from CC_GUARD_5H)", "Fri 15 Jan 11:00 (in 57m)", "3m old",
        "[guard-bypass]", "ccguard snooze", "mode wait", "ccguard forget"}) {
    EXPECT_THAT(message, HasSubstr(part));
  }
}

TEST_F(OverThreshold, SettingsRankEnvironmentProjectUserDefault) {
  EXPECT_THAT(gate().out, HasSubstr("90% (the default)"));
  machine.put(paths.config(), R"({"five_hour": 96})");
  EXPECT_TRUE(gate().passed());
  machine.put(paths.project_config(), R"({"five_hour": 93})");
  EXPECT_THAT(gate().out, HasSubstr("93% (from the project's"));
  environment["CC_GUARD_5H"] = "99";
  EXPECT_TRUE(gate().passed());
  environment["CC_GUARD_5H"] = "nonsense";
  EXPECT_THAT(gate().out, HasSubstr("93%"));
}

TEST_F(OverThreshold, AnUnreadableConfigPassesButAProjectsCannotTurnTheGuardOff) {
  const std::string too_large(max_config_bytes + 1, ' ');
  machine.put(paths.project_config(), too_large);
  EXPECT_TRUE(gate().stopped());
  machine.put(paths.config(), too_large);
  EXPECT_TRUE(gate().passed());
}

TEST_F(OverThreshold, VariablesNameAnotherPayerOnlyUntilASessionReportsLimits) {
  const Json of_new_session = event("PreToolUse", {{"session_id", "B"}});
  for (const char* variable : {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
                               "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_GATEWAY"}) {
    environment[variable] = "1";
    EXPECT_TRUE(gate(of_new_session).passed()) << variable;
    EXPECT_TRUE(gate().stopped()) << variable;
    environment[variable] = "";
  }
  environment["CC_GUARD_OFF"] = environment["CLAUDE_CODE_USE_BEDROCK"] = "0";
  EXPECT_TRUE(gate(of_new_session).stopped());
  environment["CC_GUARD_OFF"] = "1";
  EXPECT_TRUE(gate().passed());
}

TEST_F(OverThreshold, SoDoesAKeyHelperUnlessAStrongerFileEmptiesIt) {
  const Json of_new_session = event("PreToolUse", {{"session_id", "B"}});
  machine.put("/project/.claude/settings.json", R"({"apiKeyHelper": "/bin/key"})");
  EXPECT_TRUE(gate(of_new_session).passed());
  EXPECT_TRUE(gate().stopped());
  machine.put("/project/.claude/settings.local.json", R"({"apiKeyHelper": ""})");
  EXPECT_TRUE(gate(of_new_session).stopped());
}

TEST_F(OverThreshold, MalformedSettingsAreInDoubtOnlyIfTheyMentionAKeyHelper) {
  const Json of_new_session = event("PreToolUse", {{"session_id", "B"}});
  machine.put("/project/.claude/settings.json", R"({"model": "opus",})");
  EXPECT_TRUE(gate(of_new_session).stopped());
  machine.put("/project/.claude/settings.json", R"({"apiKeyHelper": "/bin/key",})");
  EXPECT_TRUE(gate(of_new_session).passed());
  EXPECT_TRUE(gate().stopped());
}

TEST_F(OverThreshold, AGitFolderHidesNoKeyHelper) {
  machine.put("/project/.git/HEAD", "ref: refs/heads/main\n");
  auto running = start_gate(event("PreToolUse", {{"session_id", "B"}}));
  running.host.before_call = [&](Call call, Fd) -> std::optional<std::errc> {
    if (call != Call::open || running.host.opening() != "/project/.git") return std::nullopt;
    return std::errc::is_a_directory;
  };
  EXPECT_TRUE(running.step().stopped());
}

/// Work that should pass must still do so, whichever one of the gate's system calls fails.
struct OneCallFails : OverThreshold {
  void expect_a_new_session_to_pass() {
    for (int failing = 0;; ++failing) {
      auto running = start_gate(event("PreToolUse", {{"session_id", "B"}}));
      int calls = 0;
      running.host.before_call = [&](Call, Fd) {
        return calls++ == failing ? std::optional{std::errc::io_error} : std::nullopt;
      };
      EXPECT_TRUE(running.step().passed()) << "call " << failing;
      if (calls <= failing) return;
    }
  }
};

TEST_F(OneCallFails, WithAKeyHelperInTheMainWorkTree) {
  machine.put("/project/.git", "gitdir: /repo/.git/worktrees/project\n");
  machine.put("/repo/.git/worktrees/project/commondir", "/repo/.git\n");
  machine.put("/repo/.claude/settings.local.json", R"({"apiKeyHelper": "/bin/key"})");
  expect_a_new_session_to_pass();
}

TEST_F(OneCallFails, WithAKeyHelperAmongTheManagedSettings) {
  machine.put("/etc/claude-code/managed-settings.d/key.json", R"({"apiKeyHelper": "/bin/key"})");
  expect_a_new_session_to_pass();
}

TEST_F(OneCallFails, WhileALockLiftsTheGuard) {
  MemoryHost lifter{machine};
  ASSERT_TRUE(lifter.try_lock(lifter.open(paths.state(), OpenMode::read).value()).value());
  expect_a_new_session_to_pass();
}

TEST_F(OverThreshold, ASessionWithResponsesButNeverLimitsPasses) {
  const Json of_b = event("PreToolUse", {{"session_id", "B"}});
  repeat("B", nullptr);
  EXPECT_TRUE(gate(of_b).stopped());
  fresh("B", nullptr);
  EXPECT_TRUE(gate(of_b).passed());
  fresh("B", seven_day(5));
  fresh("B", nullptr);
  EXPECT_TRUE(gate(of_b).stopped());
}

TEST_F(OverThreshold, ABypassLastsOneTurnInOneSession) {
  EXPECT_TRUE(gate(prompt("finish this [guard-bypass]")).passed());
  fresh("A", five_hour(96));
  EXPECT_TRUE(gate(tool()).passed());
  EXPECT_TRUE(gate(event("PostToolBatch")).passed());
  EXPECT_TRUE(gate(event("PreToolUse", {{"session_id", "B"}})).stopped());
  EXPECT_TRUE(gate(prompt("and now this")).stopped());
  EXPECT_TRUE(gate(tool()).stopped());
}

TEST_F(Desk, ABypassBeginsAndEndsUnderTheThresholdToo) {
  gate(prompt("[guard-bypass]"));
  fresh("A", five_hour(95));
  EXPECT_TRUE(gate().passed());
  fresh("A", five_hour(5));
  gate(prompt("next"));
  fresh("A", five_hour(95));
  EXPECT_TRUE(gate().stopped());
}

TEST_F(OverThreshold, HalfAnEmojiInAToolsOutputDoesNotOpenTheGate) {
  const auto* payload = R"({"hook_event_name": "PostToolBatch", "tool_calls": ["cut \ud83d"]})";
  EXPECT_TRUE(run([](Host& host) { return Gate{host}.run(); }, payload).stopped());
}

TEST_F(Desk, AToolEventIsReadOnlyOverTheThreshold) {
  for (const int used : {89, 90}) {
    fresh("A", five_hour(used));
    MemoryHost host{machine, environment, to_text(tool())};
    bool read_input = false;
    host.before_call = [&](Call, Fd fd) {
      read_input |= fd == standard_input;
      return std::nullopt;
    };
    Gate{host, GateOptions{.tool_event = true}}.run();
    EXPECT_EQ(read_input, used == 90);
    EXPECT_EQ(host.out.empty(), used == 89);
  }
}

TEST_F(OverThreshold, HalfAPayloadOnAnOpenPipePasses) {
  MemoryHost host{machine, environment, R"({"hook_event_name": "PreToolUse")"};
  host.input_stays_open = true;
  EXPECT_EQ(Gate{host}.run(), 0);
  EXPECT_EQ(host.out, "");
}

TEST_F(Desk, APaceBlocksEarlyInTheWeekAndSaysWhenItRises) {
  machine.put(paths.config(), R"({"pace": 30})");
  reset = machine.clock + 150h;
  EXPECT_THAT(fresh("A", seven_day(35)), HasSubstr("7d 35%/30 BLOCKED"));
  EXPECT_THAT(
      gate().out,
      HasSubstr("30% (today's, by the pace in your config). It rises far enough Fri 15 Jan 14:00"));
  auto held = start_gate(agent_tool());
  ASSERT_TRUE(held.step().held());
  machine.clock += 6h;
  EXPECT_TRUE(held.step().passed());
}

TEST_F(OverThreshold, ObserveRecordsWhatItWouldHaveDone) {
  environment["CC_GUARD_MODE"] = "observe";
  EXPECT_TRUE(gate(agent_tool()).passed());
  EXPECT_TRUE(gate(event("Stop")).passed());
  EXPECT_EQ(machine.get(paths.observed()),
            R"({"version":1,"ts":1800000000,"session_id":"A","point":"before_tool","would":"hold",)"
            R"("window":"five_hour","used":95,"threshold":90})"
            "\n");
}

}  // namespace
}  // namespace ccguard::testing
