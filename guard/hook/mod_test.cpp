// The gate and the server as the mod meets them.
#include "guard/hook/server.hpp"
#include "guard/hook/testing.hpp"

namespace ccguard::testing {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> actions_in(const std::string& replies) {
  std::vector<std::string> actions;
  std::istringstream lines{replies};
  for (std::string line; std::getline(lines, line);) actions.push_back(Json::parse(line)["action"]);
  return actions;
}

struct WithMod : Desk {
  MemoryHost client{machine};

  WithMod() {
    environment["CLAUDE_PID"] = std::to_string(client.pid());
    environment["CC_GUARD_MOD"] = "A";
    fresh("A", five_hour(95));
  }

  static Json step(const Json& more = Json::object()) { return event("ModStep", more); }

  std::vector<std::string> serve(const std::vector<Json>& messages) {
    std::string input;
    for (const Json& message : messages) input += to_text(message) + '\n';
    return actions_in(run(run_server, input).out);
  }
  Outcome installed_hook(const Json& payload) {
    MemoryHost host{machine, environment, to_text(payload)};
    return {Gate{host, GateOptions{.tool_event = true}}.step(), host.out, host.err};
  }
};

TEST_F(WithMod, TheServerAnswersAllButReportsAndNeverWaits) {
  const Json report{{"session_id", "A"},
                    {"requested_at_ms", to_epoch(machine.clock) * 1000},
                    {"rate_limits", five_hour(5)}};
  EXPECT_THAT(serve({step(), step({{"agent_id", "x"}}), "nonsense", tool(), report, step()}),
              ElementsAre("stop", "hold", "pass", "pass", "pass"));
}

TEST_F(WithMod, OnlyATurnThatAPersonTypedIsStopped) {
  EXPECT_THAT(serve({step({{"origin", "composer"}}), step({{"origin", "scheduled-trigger"}}),
                     step({{"origin", "task-notification"}}),
                     step({{"origin", "composer"}, {"command", "loop"}})}),
              ElementsAre("stop", "hold", "hold", "hold"));
}

TEST_F(WithMod, OnlyCommandsThatMakeARequestAreRefused) {
  const auto command = [](const char* name, const char* arguments) {
    return event("ModCommand", {{"command", name}, {"prompt", arguments}});
  };
  EXPECT_THAT(serve({command("btw", "why?"), command("recap", ""), command("rename", " "),
                     command("subtask", "do it"), command("compact", "")}),
              ::testing::Each("stop"));
  EXPECT_THAT(serve({command("btw", ""), command("rename", "mine"), command("help", ""),
                     command("btw", "why? [guard-bypass]")}),
              ::testing::Each("pass"));
}

TEST_F(WithMod, AReportIsKnownByItsHeadAndNotByWhatTheAgentWrote) {
  const auto report = [](std::string_view call, std::string_view result) {
    return event(
        "ModPrompt",
        {{"origin", "task-notification"},
         {"prompt",
          fmt::format("<task-notification>\n<task-id>t</task-id>\n{}<status>completed</status>{}",
                      call, result)}});
  };
  const std::string call = "<tool-use-id>call</tool-use-id>";
  serve({event("ModPrompt", {{"prompt", "[guard-bypass]"}, {"origin", "composer"}}),
         event("ModTool", {{"tool_name", "Agent"}, {"tool_use_id", "call"}}), event("ModTurnEnd")});
  EXPECT_THAT(serve({report("", call + "[guard-bypass]"), step(), report(call, ""), step()}),
              ElementsAre("pass", "stop", "pass", "pass"));
}

TEST_F(WithMod, TheInstalledHooksLeaveToolsToItButAPlainGateDoesNot) {
  EXPECT_TRUE(installed_hook(tool()).passed());
  EXPECT_TRUE(installed_hook(agent_tool()).passed());
  EXPECT_TRUE(gate(prompt("<task-notification>")).passed());
  EXPECT_TRUE(gate(prompt("typed")).stopped());
  EXPECT_TRUE(gate(tool()).stopped());
}

TEST_F(WithMod, TheHooksTakeOverInAnotherSessionAndWhenTheModHasDied) {
  EXPECT_TRUE(installed_hook(event("PreToolUse", {{"session_id", "nested"}})).stopped());
  MemoryHost server{machine};
  environment["CC_GUARD_MOD_SERVER"] = std::to_string(server.pid());
  EXPECT_TRUE(installed_hook(tool()).passed());
  server.kill();
  EXPECT_TRUE(installed_hook(tool()).stopped());
}

TEST_F(WithMod, AHoldSaysWhyOnceAndThenBeatsEverMoreSeldom) {
  reset = machine.clock + 5h;
  fresh("A", five_hour(95));
  const Instant start = machine.clock;
  MemoryHost host{machine, environment, to_text(step({{"agent_id", "x"}}))};
  std::size_t early_beats = 0;
  host.on_sleep = [&](Duration length) {
    machine.clock += machine.clock - start < 1min ? length : 20 * length;
    if (machine.clock - start == 1min) early_beats = actions_in(host.out).size() - 1;
  };
  EXPECT_EQ(Gate{host}.run(), 0);
  EXPECT_EQ(early_beats, 120);
  EXPECT_LT(actions_in(host.out).size(), 120 + 5 * 360 - 300);
  EXPECT_EQ(host.out.find("message"), host.out.rfind("message"));
  EXPECT_THAT(host.out, HasSubstr("Work goes on by itself Fri 15 Jan 13:00"));
}

TEST_F(WithMod, ARunIsEndedOnlyOnceItsWorkIsDoneAndIsThenNotLetGo) {
  environment["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli";
  environment["CC_GUARD_MAX_HOLD"] = "1m";
  EXPECT_THAT(actions_in(gate(step({{"work_in_hand", true}})).out), ElementsAre("wind_up"));
  EXPECT_TRUE(machine.terminated.empty());

  auto ending = start_gate(step());
  ending.step();
  const Outcome outcome = ending.step();
  EXPECT_FALSE(outcome.exit_code);
  EXPECT_THAT(outcome.out, HasSubstr("claude -p --resume A "));
  EXPECT_THAT(machine.terminated, ElementsAre(client.pid()));
  EXPECT_THAT(gate(event("SessionEnd")).err, HasSubstr("claude -p --resume A "));
}

TEST_F(WithMod, AHoldThatBecomesTooLongAsksAgainWhetherWorkIsInHand) {
  environment["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli";
  auto held = start_gate(step());
  held.step();
  machine.clock += 10min;
  ASSERT_EQ(actions_in(held.step().out).back(), "hold");

  reset = machine.clock + 48h;
  fresh("A", seven_day(95));
  EXPECT_EQ(actions_in(held.step().out).back(), "wind_up");
  EXPECT_TRUE(machine.terminated.empty());
}

TEST_F(WithMod, ABypassThatCannotBeStoredStillCoversItsOwnWork) {
  const auto on_full_disk = [&](const Json& payload) {
    auto running = start_gate(payload);
    running.host.before_call = [](Call call, Fd fd) {
      const bool fails = call == Call::write && fd > standard_error;
      return fails ? std::optional{std::errc::no_space_on_device} : std::nullopt;
    };
    return running.step();
  };
  on_full_disk(event("ModPrompt", {{"prompt", "[guard-bypass]"}}));
  EXPECT_TRUE(on_full_disk(step({{"asks_bypass", true}})).passed());
  EXPECT_TRUE(on_full_disk(step({{"asks_bypass", true}, {"agent_id", "new"}})).passed());
  EXPECT_FALSE(on_full_disk(step({{"agent_id", "old"}})).exit_code);
  EXPECT_TRUE(on_full_disk(step()).stopped());
  EXPECT_TRUE(gate(step({{"asks_bypass", true}})).stopped()) << "with room, the state decides";
}

}  // namespace
}  // namespace ccguard::testing
