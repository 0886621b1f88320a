// Whatever leads to a request of the main loop, it is not made, and no paid work is lost.
#include <gmock/gmock.h>

#include "property_tests/client/rig.hpp"

namespace ccsim::client {
namespace {

using testing::HasSubstr;

void expect_paid_tools_to_run(Version client) {
  Scenario world = world_with(1);
  world.client.version = client;
  Rig rig{world, {}};
  const auto write = [&](const char* name) {
    return tool_block("Write", {{"file_path", rig.user().project() / name}, {"content", "text"}});
  };
  const Message response{{write("one"), shell("touch two").blocks[0], write("three")}};
  rig.api().improvise(on_cue({{"Make three files.", {response}}}));

  const Terminal& terminal = rig.open();
  terminal.submit("Make three files.");
  ASSERT_TRUE(terminal.shows(reason, short_patience));
  EXPECT_EQ(rig.overshoot(), 0);
  for (const char* name : {"one", "two", "three"}) {
    EXPECT_TRUE(std::filesystem::exists(rig.user().project() / name)) << name;
  }
  EXPECT_EQ(terminal.count(reason), 1);
  EXPECT_THAT(terminal.screen(), HasSubstr(way_out));
}

TEST(Stop, RunsEachToolOfAPaidResponse) {
  expect_paid_tools_to_run(ClientPlan{}.version);
}

TEST(Stop, RunsEachToolOfAPaidResponseOnTheOldestClient) {
  expect_paid_tools_to_run(oldest_client);
}

TEST(Stop, ByEscapeInAHoldMakesNoRequest) {
  Scenario world = world_with(1);
  world.guard.mode = Mode::wait;
  Rig rig{world, on_cue({{"Do the work.", {shell("true")}}})};
  const Terminal& terminal = rig.open();
  terminal.submit("Do the work.");
  ASSERT_TRUE(rig.comes_to_hold());
  terminal.press("Escape");
  EXPECT_TRUE(comes_true([&] { return rig.holds() == 0; }, short_patience));
  EXPECT_EQ(rig.overshoot(), 0);
}

TEST(Stop, OfAPromptTypedOverARunningTurnSaysWhy) {
  Rig rig{world_with(1), on_cue({{"Do the work.", {long_tool("a")}}})};
  const Terminal& terminal = rig.open();
  terminal.submit("Do the work.");
  ASSERT_TRUE(rig.gains_file("a.began"));
  EXPECT_TRUE(rig.is_refused(terminal, "One more thing."));
  EXPECT_THAT(terminal.screen(), HasSubstr(way_out));
}

TEST(Stop, ReachesAForkOfTheSession) {
  Rig rig{world_with(1), on_cue({})};
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Reach the threshold."));
  terminal.submit("/fork Go on.");
  EXPECT_TRUE(rig.comes_to_hold());
  EXPECT_EQ(rig.overshoot(), 0);
}

/// Something that sends the model back to work after each reply that calls no tool, until the
/// project has the file `enough`.
struct Taskmaster {
  const char* name;
  const char* prompt;
  void (*set_up)(Rig&);
};

void add_stop_hook(Rig& rig) {
  rig.user().add_hook("Stop", "test -e enough || { echo Go on. >&2; exit 2; }");
}

void judge_the_goal(Rig& rig) {
  rig.api().improvise_asides([mark = rig.user().project() / "enough"](const Conversation&) {
    return say(ccguard::to_text({{"parts", Json::array()},
                                 {"failing", ""},
                                 {"ok", std::filesystem::exists(mark)},
                                 {"reason", "Go on."}}));
  });
}

class SentBackToWork : public testing::TestWithParam<Taskmaster> {
 protected:
  SentBackToWork() { GetParam().set_up(rig); }

  Rig rig{world_with(2), on_cue({})};
};

TEST_P(SentBackToWork, StopsInATerminal) {
  const Terminal& terminal = rig.open();
  terminal.submit(GetParam().prompt);
  ASSERT_TRUE(rig.hears("Go on."));
  ASSERT_EQ(rig.overshoot(), 0);
  EXPECT_TRUE(terminal.shows(reason, short_patience));
  watch_for_stray_requests();
  EXPECT_EQ(terminal.count(reason), 1);
  EXPECT_EQ(rig.ledger().past_threshold().count(), 0);
}

TEST_P(SentBackToWork, IsHeldInAHeadlessRun) {
  Headless& run = rig.start(GetParam().prompt);
  EXPECT_TRUE(rig.comes_to_hold());
  ASSERT_EQ(rig.overshoot(), 0);
  EXPECT_EQ(rig.ledger().past_threshold().count(), 0);

  process::put_file(rig.user().project() / "enough", "");
  rig.user().ccguard({"snooze"});
  EXPECT_EQ(run.exit_code(short_patience), 0);
  EXPECT_THAT(run.out(), HasSubstr(last_words));
}

INSTANTIATE_TEST_SUITE_P(, SentBackToWork,
                         testing::Values(Taskmaster{"StopHook", "Do the work.", add_stop_hook},
                                         Taskmaster{"Goal", "/goal it rains", judge_the_goal}),
                         by_name);

struct Command {
  const char* name;
  const char* line;
};

/// What makes a request and meets no UserPromptSubmit hook.
class SpendingCommand : public testing::TestWithParam<Command> {};

TEST_P(SpendingCommand, MakesNoRequest) {
  Rig rig{world_with(2), on_cue({})};
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Hello."));
  ASSERT_TRUE(rig.is_answered(terminal, "Reach the threshold."));
  const auto has_spent = [&] { return rig.ledger().past_threshold().count() > 0; };

  terminal.submit(GetParam().line);
  EXPECT_TRUE(
      comes_true([&] { return terminal.count(reason) > 0 || rig.holds() > 0 || has_spent(); },
                 short_patience));
  watch_for_stray_requests();
  ASSERT_FALSE(has_spent());

  rig.user().ccguard({"snooze"});
  terminal.submit(GetParam().line);
  EXPECT_TRUE(comes_true(has_spent, short_patience));
}

INSTANTIATE_TEST_SUITE_P(, SpendingCommand,
                         testing::Values(Command{"Btw", "/btw why"}, Command{"Shell", "! true"},
                                         Command{"Recap", "/recap"}, Command{"Rename", "/rename"},
                                         Command{"Subtask", "/subtask look around"}),
                         by_name);

}  // namespace
}  // namespace ccsim::client
