// Each kind of session without a terminal gets the ending that loses nothing, and is told why.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "property_tests/client/rig.hpp"

namespace ccsim::client {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Model two_tools() {
  return on_cue({{"Do the work.", {shell("true"), shell("touch second")}}});
}

/// The first group of `pattern` in `text`. Empty if it is not there.
std::string extract(const std::string& text, const char* pattern) {
  std::smatch match;
  return std::regex_search(text, match, std::regex{pattern}) ? match.str(1) : "";
}

TEST(Background, IsHeldAtTheWeeklyThresholdAndSaysWhy) {
  Rig rig{world_with(1, Window::seven_day), two_tools()};
  const auto claude = [&](Arguments arguments) {
    return process::run(rig.user().claude(std::move(arguments))).out;
  };
  const auto id = extract(claude({"--bg", "Do the work."}), R"(claude attach (\w+))");
  ASSERT_NE(id, "");
  ASSERT_TRUE(rig.comes_to_hold());

  EXPECT_TRUE(rig.open(rig.user().claude({"attach", id})).shows(reason, short_patience));
  EXPECT_EQ(rig.overshoot(), 0);

  rig.user().ccguard({"snooze"});
  EXPECT_TRUE(rig.gains_file("second"));
  claude({"stop", id});
}

struct Host {
  const char* name;
  const char* entrypoint;
};

/// As an IDE or the SDK starts the client, with one prompt.
process::Launch hosted(const Rig& rig, const char* entrypoint) {
  process::Launch launch =
      rig.user().claude(host_arguments, {{"CLAUDE_CODE_ENTRYPOINT", entrypoint}});
  launch.input = prompt_line("Do the work.");
  return launch;
}

class Ide : public testing::TestWithParam<Host> {};

TEST_P(Ide, IsToldOfAStopInItsStream) {
  Rig rig{world_with(2), two_tools()};
  Headless& run = rig.start(hosted(rig, GetParam().entrypoint));
  ASSERT_TRUE(run.exit_code(short_patience).has_value());
  EXPECT_THAT(run.out(), AllOf(HasSubstr(reason), HasSubstr(way_out)));
  EXPECT_EQ(rig.overshoot(), 0);
}

INSTANTIATE_TEST_SUITE_P(, Ide,
                         testing::Values(Host{"VsCode", "claude-vscode"},
                                         Host{"Desktop", "claude-desktop"}),
                         by_name);

TEST(Sdk, IsToldOfAHoldInItsStream) {
  Rig rig{world_with(1), two_tools()};
  Headless& run = rig.start(hosted(rig, "sdk-ts"));
  ASSERT_TRUE(rig.comes_to_hold());
  EXPECT_EQ(rig.overshoot(), 0);
  EXPECT_THAT(run.out(), AllOf(HasSubstr(reason), HasSubstr(way_out)));

  rig.user().ccguard({"snooze"});
  EXPECT_EQ(run.exit_code(short_patience), 0);
  EXPECT_THAT(run.out(), HasSubstr(last_words));
}

void expect_to_wait(const Scenario& world) {
  Rig rig{world, two_tools()};
  Headless& run = rig.start("Do the work.");
  comes_true([&] { return run.has_ended() || rig.holds() > 0; }, short_patience);
  EXPECT_EQ(rig.overshoot(), 0);
  ASSERT_FALSE(run.has_ended());
  EXPECT_THAT(run.err(), HasSubstr(reason));

  rig.user().ccguard({"snooze"});
  EXPECT_EQ(run.exit_code(short_patience), 0);
  EXPECT_EQ(run.out(), fmt::format("{}\n", last_words));
  EXPECT_EQ(occurrences(run.err(), reason), 1);
}

TEST(HeadlessRun, WaitsAtTheWeeklyThresholdInModeWait) {
  Scenario world = world_with(1, Window::seven_day);
  world.guard.mode = Mode::wait;
  expect_to_wait(world);
}

TEST(HeadlessRun, WaitsOnTheOldestClient) {
  Scenario world = world_with(1);
  world.client.version = oldest_client;
  expect_to_wait(world);
}

TEST(HeadlessRun, MakesNoRequestWhenItIsTerminatedInAHold) {
  Rig rig{world_with(1), two_tools()};
  Headless& run = rig.start("Do the work.");
  ASSERT_TRUE(rig.comes_to_hold());
  run.kill(SIGTERM);
  EXPECT_EQ(run.exit_code(short_patience), 128 + SIGTERM);
  EXPECT_EQ(rig.overshoot(), 0);
  EXPECT_EQ(rig.holds(), 0);
}

TEST(HeadlessRun, LetsItsToolsFinishBeforeItEnds) {
  Rig rig{world_with(4, Window::seven_day), {}};
  const Message await_build = shell("until [ -e build.began ]; do sleep 0.2; done");
  rig.api().improvise(
      on_cue({{"Do the work.", {start_agents({"Job A"}), await_build, shell("true")}}},
             {{"Job A", {long_tool("build")}}}));
  Headless& run = rig.start("Do the work.");
  ASSERT_TRUE(comes_true([&] { return rig.ledger().paid().count() == 4; }, short_patience));
  EXPECT_EQ(rig.overshoot(), 0);
  EXPECT_FALSE(run.has_ended());

  rig.end_long_tools();
  EXPECT_EQ(run.exit_code(short_patience), 128 + SIGTERM);
  EXPECT_TRUE(std::filesystem::exists(rig.user().project() / "build.ended"));
  EXPECT_THAT(run.err(), AllOf(HasSubstr(reason), HasSubstr("--resume")));
  EXPECT_EQ(rig.overshoot(), 0);
}

TEST(HeadlessRun, IsFinishedByTheCommandThatItPrints) {
  Rig rig{world_with(1, Window::seven_day), two_tools()};
  Headless& run = rig.start("Do the work.");
  ASSERT_EQ(run.exit_code(short_patience), 128 + SIGTERM);
  const auto arguments = extract(run.err(), "claude ([^`\n]*--resume[^`\n]*)");
  ASSERT_NE(arguments, "");

  rig.user().ccguard({"snooze"});
  process::Launch pasted = rig.user().claude({});
  pasted.argv.insert(pasted.argv.begin(), {"/bin/bash", "-c", R"(exec "$0" )" + arguments});
  Headless& resumed = rig.start(pasted);
  EXPECT_EQ(resumed.exit_code(short_patience), 0);
  EXPECT_THAT(resumed.out(), HasSubstr(last_words));
  EXPECT_TRUE(std::filesystem::exists(rig.user().project() / "second"));
}

TEST(HeadlessRun, FailsWhenItIsEndedAsProcessOne) {
  Rig rig{world_with(1, Window::seven_day), two_tools()};
  process::Launch launch = rig.user().claude({"-p", "Do the work."});
  launch.argv.insert(launch.argv.begin(), {"/usr/bin/unshare", "--map-current-user", "--pid",
                                           "--mount-proc", "--kill-child"});
  Headless& run = rig.start(launch);
  EXPECT_THAT(run.exit_code(short_patience), testing::Optional(testing::Ne(0)));
  EXPECT_THAT(run.err(), AllOf(HasSubstr(reason), HasSubstr("--resume")));
  EXPECT_EQ(rig.overshoot(), 0);
}

}  // namespace
}  // namespace ccsim::client
