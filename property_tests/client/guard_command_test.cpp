// `/guard` steers one session from inside it, and a hold leaves the terminal to the person.
#include <gmock/gmock.h>

#include "property_tests/client/rig.hpp"
#include "property_tests/client/tool_calls.hpp"

namespace ccsim::client {
namespace {

constexpr const char* spinner = "Paused by ccguard until";

void expect_to_lift_one_session(Version client) {
  Scenario world = world_with(2);
  world.guard.mode = Mode::wait;
  world.client.version = client;
  Rig rig{world, on_cue({{"Do the work.", {shell("true")}}, {"Run the batch.", {long_tool("a")}}})};
  Headless& batch = rig.start("Run the batch.");
  ASSERT_TRUE(rig.gains_file("a.began"));
  const Terminal& terminal = rig.open();
  terminal.submit("Do the work.");
  ASSERT_TRUE(terminal.shows(spinner, short_patience));
  rig.end_long_tools();
  ASSERT_TRUE(rig.comes_to_hold(2));

  terminal.submit("/guard");
  EXPECT_TRUE(terminal.shows("50% used", short_patience));
  terminal.submit("/guard sneeze");
  EXPECT_TRUE(terminal.shows("Usage: /guard", short_patience));
  terminal.submit("/guard snooze");
  ASSERT_TRUE(terminal.shows(last_words, short_patience));
  terminal.submit("/guard later");
  EXPECT_TRUE(terminal.shows("Nothing to send", short_patience));
  ASSERT_TRUE(rig.is_answered(terminal, "One more thing."));

  terminal.submit("/guard resume");
  ASSERT_TRUE(terminal.shows("has ended", short_patience));
  terminal.submit("And another.");
  EXPECT_TRUE(comes_true([&] { return rig.holds() == 2; }, short_patience));
  EXPECT_EQ(rig.overshoot(), 2);
  EXPECT_FALSE(batch.has_ended());
  for (const char* trace : {"/guard", "50% used", "snooze"}) {
    EXPECT_EQ(rig.ledger().mentioning(trace).count(), 0) << trace;
  }
}

TEST(GuardCommand, LiftsOneSessionInAHoldAndLeavesNoTrace) {
  expect_to_lift_one_session(ClientPlan{}.version);
}

TEST(GuardCommand, WorksOnTheOldestClient) {
  expect_to_lift_one_session(oldest_client);
}

TEST(GuardLater, SendsTheRefusedPromptHoweverOldTheReadingGrows) {
  Rig rig{world_with(1), on_cue({})};
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Reach the threshold."));
  ASSERT_TRUE(rig.is_refused(terminal, "Feed the cat."));
  // As it is typed behind the prompt that has come back into the box.
  terminal.submit("Feed the cat./guard later");
  ASSERT_TRUE(terminal.shows(R"(then "Feed the cat." is sent)", short_patience));

  const int age = rig.user().status().at("windows").at("five_hour").at("age");
  rig.user().ccguard({"config", "max_age", std::to_string(age + 1)});
  EXPECT_EQ(rig.overshoot(), 0);
  rig.user().ccguard({"config", "five_hour", "60"});
  EXPECT_TRUE(rig.hears("Feed the cat."));
  EXPECT_EQ(rig.overshoot(), 1);
  EXPECT_EQ(rig.ledger().mentioning("/guard").count(), 0);
}

TEST(GuardLater, CarriesOnAStoppedTurnUnlessItIsCancelled) {
  Rig rig{world_with(1), on_cue({{"Do the work.", {shell("true"), shell("true")}}})};
  const Terminal& terminal = rig.open();
  const auto holds_become = [&](int count) {
    return comes_true([&] { return rig.holds() == count; }, short_patience);
  };
  const auto waits = [&] {
    terminal.submit("/guard later");
    return holds_become(1);
  };
  terminal.submit("Do the work.");
  ASSERT_TRUE(terminal.shows(reason, short_patience));
  ASSERT_TRUE(waits());
  terminal.submit("/guard cancel");
  ASSERT_TRUE(holds_become(0));
  ASSERT_TRUE(waits());
  rig.user().ccguard({"snooze"});
  ASSERT_TRUE(terminal.shows(last_words, short_patience));
  rig.user().ccguard({"resume"});

  ASSERT_TRUE(rig.is_refused(terminal, "Feed the cat."));
  ASSERT_TRUE(waits());
  ASSERT_TRUE(rig.is_answered(terminal, "Never mind. [guard-bypass]"));
  ASSERT_TRUE(holds_become(0));

  ASSERT_TRUE(rig.is_refused(terminal, "Feed the cat."));
  ASSERT_TRUE(waits());
  terminal.submit("/clear");
  ASSERT_TRUE(holds_become(0));
  rig.user().ccguard({"config", "five_hour", "60"});
  EXPECT_EQ(rig.overshoot(), 3);
}

TEST(Hold, OfAForegroundAgentWarnsOfEscape) {
  Rig rig{world_with(2),
          on_cue({{"Delegate.", {{{agent_call("Job A", true)}}}}}, {{"Job A", {shell("true")}}})};
  const Terminal& terminal = rig.open(rig.user().claude({}, {{"CLAUDE_CODE_FORK_SUBAGENT", "0"}}));
  terminal.submit("Delegate.");
  ASSERT_TRUE(terminal.shows(spinner, short_patience));
  EXPECT_EQ(terminal.count("Esc loses"), 1);
  EXPECT_THAT(rig.user().ccguard({"status"}), testing::HasSubstr(R"(agent "Do a job" in)"));
}

TEST(Hold, OfAReportMakesWayForWhatIsTyped) {
  Rig rig{world_with(4),
          on_cue({{"Delegate.", {start_agents({"Job A"})}}}, {{"Job A", {long_tool("a")}}})};
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Delegate."));
  rig.end_long_tools();
  ASSERT_TRUE(terminal.shows(spinner, short_patience));

  EXPECT_TRUE(rig.is_refused(terminal, "One more thing."));
  terminal.submit("! touch typed");
  EXPECT_TRUE(rig.gains_file("typed"));
  EXPECT_EQ(rig.overshoot(), 0);
  rig.user().ccguard({"snooze"});
  EXPECT_TRUE(rig.hears(result_of("Job A")));
}

}  // namespace
}  // namespace ccsim::client
