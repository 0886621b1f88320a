// `cctask run` with any command.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using Running = Pair;

TEST_F(Running, ItemsThatChangeNothingAreUnchangedAndASecondRunDoesNothing) {
  const auto outcome = run("true", {"--threshold", "1"});
  EXPECT_TRUE(exits(0, outcome));
  EXPECT_TRUE(exits(0, run("true")));
  EXPECT_THAT(outcomes(), ElementsAre("a unchanged", "b unchanged"));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
  EXPECT_EQ(status()["breaker"]["state"], "closed");
}

TEST_F(Running, AWorkerThatReadsGetsEndOfInput) {
  auto started = launch(run_of("cat > input"));
  started.input = "typed at the terminal";
  started.input_stays_open = true;
  EXPECT_TRUE(exits(0, process::run(started)));
  EXPECT_EQ(sh("wc -c < input | tr -d ' '"), "0");
}

TEST_F(Running, EachAttemptHasItsOwnLogAndStartsClean) {
  const std::string script =
      R"(ls | grep junk; echo try $(grep -c . ~/calls) >&2; touch junk; false)";
  EXPECT_TRUE(exits(1, run(script, {"--attempts", "1"}), "2 failed"));
  EXPECT_THAT(manifest()["failed"][0]["reason"].get<std::string>(), HasSubstr("exited 1"));
  EXPECT_THAT(reported("a", "log"), HasSubstr("logs/t/a_1.log"));
  EXPECT_TRUE(exits(0, run("echo again", {"--retry-failed"})));
  EXPECT_THAT(lines_of(sh("cd logs/t; grep . *")),
              ElementsAre("a_1.log:try 1", "a_2.log:again", "b_1.log:try 2", "b_2.log:again"));
  EXPECT_EQ(sh("git ls-files"), "task_manifest.json");
}

TEST_F(Running, CheckSkipsAndVerifyJudges) {
  EXPECT_TRUE(exits(1, run(append_line, {"--check", "[ {item} = a ]", "--verify",
                                         "grep good {item}", "--attempts", "1"})));
  EXPECT_THAT(calls(), ElementsAre("b"));
  EXPECT_THAT(subjects(),
              ElementsAre("plan: t (2 items)", "progress: a (skipped)", "progress: b (failed)"));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\tb"));
}

TEST_F(Running, WhatVerifyPrintsIsNoEvent) {
  EXPECT_TRUE(exits(0, run("true", {"--verify", R"(echo '{"type": "result", "is_error": true}')",
                                    "--attempts", "1"})));
}

TEST_F(Running, ALocalFaultHaltsAndFailsNoItem) {
  EXPECT_TRUE(exits(1, cctask({"run", "--", "no-such-program"}), "no-such-program"));
  EXPECT_TRUE(exits(1, run("no-such-program"), "missing"));
  EXPECT_TRUE(exits(1, run("touch half; kill -9 $$"), "memory"));
  EXPECT_THAT(items("queued"), ElementsAre("a", "b"));
  EXPECT_EQ(status()["breaker"]["fail_count"], 0);
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Running, AWorkerThatTalksForTooLongFailsWithNoRetry) {
  sh("cctask done b");
  EXPECT_TRUE(exits(1, run("while :; do echo busy; sleep 0.05; done", {"--timeout", "0.2"})));
  EXPECT_EQ(sh("ls logs/t"), "a_1.log");
  EXPECT_THAT(items("failed"), ElementsAre("a"));
}

TEST_F(Running, SilenceEndsTheWholeGroupBeforeTheFreeze) {
  sh("cctask done b; mkfifo ~/alive");
  // The child ignores SIGTERM, keeps stdout open, and goes on editing. It talks until it is set up.
  const auto script =
      R"((trap '' TERM; exec 3>~/alive; while :; do echo more >> a; sleep 0.01; done) &
                         until [ -s a ]; do echo starting; sleep 0.01; done; wait)";
  process::Process witness{{.argv = {"/bin/cat", home() / "alive"}}};
  EXPECT_TRUE(exits(1, run(script, {"--silence", "1", "--attempts", "1"}), "silent"));
  EXPECT_TRUE(exits(0, witness.finish()));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\ta"));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Running, WhatAGoodWorkerLeavesRunningIsEnded) {
  sh("cctask done b; mkfifo ~/alive");
  process::Process witness{{.argv = {"/bin/cat", home() / "alive"}}};
  EXPECT_TRUE(exits(0, run("exec 3>~/alive; sleep 600 &")));
  EXPECT_TRUE(exits(0, witness.finish()));
}

TEST_F(Running, ARetryComesAtOnceAndIsToldTheEndOfWhatFailed) {
  EXPECT_TRUE(exits(0, run(R"(printf %s "$CCTASK_FEEDBACK" > ~/told-$1; touch $1)",
                           {"--verify", "! first_time v || { seq 200000; false; }"})));
  EXPECT_THAT(calls(), ElementsAre("a", "a", "b"));
  EXPECT_THAT(at_home("told-a"), AllOf(HasSubstr("verify"), HasSubstr("199999\n200000")));
  EXPECT_EQ(at_home("told-b"), "");
}

TEST_F(Running, AnItemsFailuresCountOnceTowardTheBreaker) {
  EXPECT_TRUE(exits(1, run("false", {"--attempts", "5"})));
  EXPECT_THAT(calls(), SizeIs(10));
  EXPECT_EQ(status()["breaker"]["fail_count"], 2);
}

TEST_F(Running, NoChangeDoesNotGetPastVerify) {
  EXPECT_TRUE(exits(1, run("true", {"--verify", "false", "--attempts", "1"})));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b failed"));
}

#ifdef __linux__
TEST_F(Running, AProcessInASessionOfItsOwnEndsWithItsItem) {
  // If it is alive, b lets it write.
  EXPECT_TRUE(exits(0, run(R"(touch $1; case $1 in
    a) (setsid sh -c 'echo $$ > ~/pid; pause_at stray; touch late ~/wrote' >&- 2>&- &); await stray ;;
    b) touch ~/stray.over; ! kill -0 $(cat ~/pid) || await wrote ;;
    esac)")));
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\tb", "M\ttask_manifest.json"));
  EXPECT_FALSE(std::filesystem::exists(home() / "wrote"));
}
#endif

}  // namespace
}  // namespace cctask::proof
