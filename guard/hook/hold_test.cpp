#include "guard/hook/testing.hpp"

namespace ccguard::testing {
namespace {

using ::testing::ElementsAre;

struct Holding : Desk {
  Holding() { fresh("A", five_hour(95)); }

  void expect_release_by(const std::function<void()>& cause) {
    auto held = start_gate(agent_tool());
    ASSERT_TRUE(held.step().held());
    machine.clock += 30min;
    ASSERT_TRUE(held.step().held()) << "it outlasts max_age";
    cause();
    EXPECT_TRUE(held.step().passed());
  }

  std::vector<std::string> notifications() const {
    std::vector<std::string> events;
    events.reserve(machine.spawned.size());
    for (const auto& program : machine.spawned) events.push_back(program.extra_environment.at(0));
    return events;
  }
};

TEST_F(Holding, EndsAtTheReset) {
  expect_release_by([&] { machine.clock = reset; });
  EXPECT_THAT(machine.get(paths.state()).value(), Not(HasSubstr("block")));
  EXPECT_TRUE(MemoryHost{machine}.list_directory(paths.holds())->empty());
}

TEST_F(Holding, EndsWithAFreshReadingUnderTheThreshold) {
  expect_release_by([&] { fresh("A", five_hour(40)); });
}

TEST_F(Holding, EndsWithARaisedThreshold) {
  expect_release_by([&] { machine.put(paths.config(), R"({"five_hour": 99})"); });
}

TEST_F(Holding, EndsWithTheLossOfTheState) {
  expect_release_by([&] { machine.files.erase(paths.state()); });
}

TEST_F(Holding, EndsWithItsClient) {
  MemoryHost client{machine};
  environment["CLAUDE_PID"] = std::to_string(client.pid());
  expect_release_by([&] { client.kill(); });
}

TEST_F(Holding, EndsWhenItIsOrphaned) {
  auto held = start_gate(agent_tool());
  held.host.parent = 50;
  ASSERT_TRUE(held.step().held());
  held.host.parent = 1;
  EXPECT_TRUE(held.step().passed());
}

TEST_F(Holding, PromptsThatTheClientSubmitsAreHeldAndCannotBypass) {
  for (const char* text :
       {"<task-notification>\n", "<cross-session-message from=\"b\">[guard-bypass]",
        "Your claude.ai usage limit has reset. Continue the task"}) {
    EXPECT_TRUE(gate(prompt(text)).held()) << text;
  }
  environment["CC_GUARD_PROMPT_ORIGIN"] = "scheduled-trigger";
  EXPECT_TRUE(gate(prompt("/loop check the build [guard-bypass]")).held());
  EXPECT_TRUE(gate(tool()).stopped());
  environment["CC_GUARD_PROMPT_ORIGIN"] = "composer";
  EXPECT_TRUE(gate(prompt("/loop check the build")).stopped());
}

TEST_F(Holding, DoesNotBeginOnAStaleReading) {
  machine.clock += 16min;
  EXPECT_TRUE(gate(agent_tool()).passed());
}

TEST_F(Holding, IsListedWhileItsProcessLivesAndEndsWhenItIsReleased) {
  MemoryHost onlooker{machine, environment};
  const Context context = Context::load(onlooker).value();
  auto held = start_gate(agent_tool());
  auto killed = start_gate(agent_tool());
  held.step();
  killed.step();
  EXPECT_EQ(list_holds(context).size(), 2);
  killed.host.kill();
  EXPECT_THAT(list_holds(context),
              ElementsAre(Hold{held.host.pid(), "A", "/project", true, "", Rule::threshold,
                               Window::five_hour, machine.clock, reset}));
  EXPECT_EQ(onlooker.list_directory(paths.holds())->size(), 1);

  EXPECT_EQ(release_holds(context, [](const Hold& hold) { return !hold.agent; }), 0);
  EXPECT_TRUE(held.step().held());
  EXPECT_EQ(release_holds(context, [](const Hold& hold) { return hold.agent; }), 1);
  EXPECT_TRUE(held.step().passed());
}

TEST_F(Holding, EndsIfItCannotTellWhetherItWasReleased) {
  auto held = start_gate(agent_tool());
  ASSERT_TRUE(held.step().held());
  held.host.before_call = [](Call call, Fd) {
    return call == Call::info ? std::optional{std::errc::io_error} : std::nullopt;
  };
  EXPECT_TRUE(held.step().passed());
}

TEST_F(Holding, AHeadlessClientsStderrIsToldOnce) {
  MemoryHost client{machine};
  environment["CLAUDE_PID"] = std::to_string(client.pid());
  EXPECT_TRUE(gate(agent_tool()).held());
  EXPECT_TRUE(machine.errors_of.empty());
  environment["CLAUDE_CODE_SESSION_ATTENDED"] = "0";
  EXPECT_TRUE(gate(agent_tool()).held());
  EXPECT_TRUE(gate(tool()).held());
  EXPECT_THAT(machine.errors_of[client.pid()],
              ::testing::MatchesRegex("ccguard: paused[^\n]*by itself Fri 15 Jan 09:00[^\n]*\n"));
}

TEST_F(Holding, ADetachedSessionIsNeverEnded) {
  MemoryHost client{machine};
  environment.insert({{"CLAUDE_PID", std::to_string(client.pid())},
                      {"CLAUDE_CODE_SESSION_ATTENDED", "0"},
                      {"CLAUDE_CODE_ENTRYPOINT", "cli"},
                      {"CC_GUARD_MAX_HOLD", "0"}});
  EXPECT_TRUE(gate(tool()).held());
  EXPECT_TRUE(machine.terminated.empty());
}

TEST_F(Holding, AnUnattendedRunPastMaxHoldIsEndedAndToldWhyOnce) {
  MemoryHost client{machine};
  environment["CLAUDE_PID"] = std::to_string(client.pid());
  environment["CLAUDE_CODE_SESSION_ATTENDED"] = "0";
  EXPECT_TRUE(gate(prompt("go")).held());
  EXPECT_TRUE(gate(event("SessionEnd")).passed());

  environment["CC_GUARD_MAX_HOLD"] = "59m";
  EXPECT_TRUE(gate(prompt("go")).stopped());
  EXPECT_THAT(machine.terminated, ElementsAre(client.pid()));
  const Outcome farewell = gate(event("SessionEnd"));
  EXPECT_EQ(farewell.exit_code, 1);
  EXPECT_THAT(farewell.err, HasSubstr("max_hold (59m)"));
  EXPECT_TRUE(gate(event("SessionEnd")).passed());
}

TEST_F(Holding, NotifiesOnceAtTheBeginningAndOnceAtTheEnd) {
  machine.put(paths.config(), R"({"notify": "beep"})");
  auto first = start_gate(agent_tool());
  auto second = start_gate(agent_tool());
  first.step();
  second.step();
  gate(prompt("refused"));
  repeat("A", five_hour(95));
  ASSERT_THAT(notifications(), ElementsAre("CCGUARD_EVENT=begin"));
  EXPECT_THAT(machine.spawned[0].argv, ElementsAre("/bin/sh", "-c", "beep"));
  EXPECT_THAT(machine.spawned[0].extra_environment.at(1), HasSubstr("95%"));

  machine.clock = reset;
  first.step();
  second.step();
  repeat("A", nullptr);
  EXPECT_THAT(notifications(), ElementsAre("CCGUARD_EVENT=begin", "CCGUARD_EVENT=end"));
}

TEST_F(Holding, NotifiesOfNoEndAtAStepOfThePaceThatUsageHasOutgrown) {
  machine.put(paths.config(), R"({"notify": "beep", "pace": 30, "five_hour": 99})");
  reset = machine.clock + 150h;
  fresh("A", seven_day(39));
  ASSERT_TRUE(gate().stopped());
  fresh("A", seven_day(40));

  machine.clock += 6h;
  fresh("B", seven_day(40));
  EXPECT_TRUE(gate(event("PreToolUse", {{"session_id", "B"}})).stopped());
  EXPECT_THAT(notifications(), ElementsAre("CCGUARD_EVENT=begin"));

  machine.clock += 24h;
  repeat("B", seven_day(40));
  EXPECT_THAT(notifications(), ElementsAre("CCGUARD_EVENT=begin", "CCGUARD_EVENT=end"));
}

}  // namespace
}  // namespace ccguard::testing
