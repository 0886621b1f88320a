// A bypass belongs to its turn and to the agents that this turn starts.
#include <gmock/gmock.h>

#include "property_tests/client/rig.hpp"

namespace ccsim::client {
namespace {

constexpr const char* question = "What time is it? [guard-bypass]";

TEST(Bypass, FreesNoOlderAgent) {
  Rig rig{world_with(5), on_cue({{"Delegate.", {start_agents({"Job A", "Job B"})}}},
                                {{"Job A", again_and_again(shell("true"), {long_tool("a")})},
                                 {"Job B", again_and_again(shell("true"), {long_tool("b")})}})};
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Delegate."));
  ASSERT_TRUE(rig.gains_file("a.began") && rig.gains_file("b.began"));
  ASSERT_TRUE(rig.is_answered(terminal, "Reach the threshold."));

  ASSERT_TRUE(rig.is_answered(terminal, question));
  rig.end_long_tools();
  ASSERT_TRUE(rig.gains_file("a.ended") && rig.gains_file("b.ended"));
  EXPECT_EQ(rig.overshoot(), 1);

  rig.user().ccguard({"snooze"});
  EXPECT_TRUE(rig.hears(result_of("Job A")) && rig.hears(result_of("Job B")));
}

TEST(Bypass, FreesNoOlderWorkflow) {
  Rig rig{world_with(4),
          on_cue({{"Delegate.", {start_workflow({"Job A", "Job B"})}}},
                 {{"Job A", {long_tool("a")}}, {"Job B", again_and_again(shell("true"))}})};
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Delegate."));
  rig.end_long_tools();
  ASSERT_TRUE(rig.comes_to_hold());

  ASSERT_TRUE(rig.is_answered(terminal, question));
  EXPECT_EQ(rig.overshoot(), 1);

  rig.user().ccguard({"snooze"});
  EXPECT_TRUE(rig.hears(result_of("Job B")));
}

TEST(Bypass, CoversItsAgentsAndTheirReports) {
  Rig rig{world_with(1),
          on_cue({{"Delegate.", {start_agents({"Job A", "Job B"})}}},
                 {{"Job A", {shell("sleep 1")}}, {"Job B", {long_tool("b"), shell("true")}}})};
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Reach the threshold."));

  ASSERT_TRUE(rig.is_answered(terminal, "Delegate. [guard-bypass]"));
  EXPECT_TRUE(rig.hears(result_of("Job A")));
  rig.end_long_tools();
  ASSERT_TRUE(rig.hears(result_of("Job B")));

  ASSERT_TRUE(comes_true([&] { return terminal.count(last_words) == 4; }, short_patience));
  EXPECT_TRUE(rig.is_refused(terminal, "One more thing."));
}

TEST(Bypass, TypedInMidTurnCoversThatTurn) {
  Rig rig{world_with(2), on_cue({{"Do the work.", {shell("true"), long_tool("a")}},
                                 {"[guard-bypass] Keep going.", {shell("touch kept-going")}}})};
  const Terminal& terminal = rig.open();
  terminal.submit("Do the work.");
  ASSERT_TRUE(rig.gains_file("a.began"));

  terminal.submit("[guard-bypass] Keep going.");
  watch_for_stray_requests();
  rig.end_long_tools();
  ASSERT_TRUE(rig.gains_file("kept-going"));
  ASSERT_TRUE(terminal.shows(last_words, short_patience));
  EXPECT_TRUE(rig.is_refused(terminal, "One more thing."));
}

TEST(Bypass, OutlastsALaterPromptForItsAgents) {
  Rig rig{world_with(1), on_cue({{"Delegate.", {start_agents({"Job A"})}}},
                                {{"Job A", {long_tool("a"), shell("true")}}})};
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Reach the threshold."));
  ASSERT_TRUE(rig.is_answered(terminal, "Delegate. [guard-bypass]"));
  ASSERT_TRUE(rig.gains_file("a.began"));

  EXPECT_TRUE(rig.is_refused(terminal, "One more thing."));
  rig.end_long_tools();
  EXPECT_TRUE(rig.hears(result_of("Job A")));
}

}  // namespace
}  // namespace ccsim::client
