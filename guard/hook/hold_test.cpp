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
  EXPECT_THAT(machine.get(paths.state()).value(), Not(HasSubstr("holds")));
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

TEST_F(Holding, LastsAcrossTheModsSlices) {
  const Json spawn = event("AgentSpawn", {{"held_since_ms", to_epoch(machine.clock) * 1000}});
  int slices = 1;
  while (run([](Host& host) { return Gate{host}.run(); }, to_text(spawn)).exit_code ==
         exit_still_held) {
    ++slices;
  }
  EXPECT_EQ(machine.clock, reset);
  EXPECT_EQ(slices, 7);
}

TEST_F(Holding, KeepsBackTheRequestThatFollowsAnAutomaticCompaction) {
  Json compacted =
      event("Compacted", {{"trigger", "auto"}, {"held_since_ms", to_epoch(machine.clock) * 1000}});
  auto slice = start_gate(compacted);
  EXPECT_TRUE(slice.step().held());
  machine.clock += hold_slice;
  EXPECT_EQ(slice.step().exit_code, exit_still_held);

  compacted["trigger"] = "manual";
  EXPECT_TRUE(gate(compacted).passed());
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

}  // namespace
}  // namespace ccguard::testing
