// `cctask freeze`, `cctask thaw` and --push.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using Freezing = Pair;

TEST_F(Freezing, SavesEverythingAndTouchesNothingEvenUnderALeftoverLock) {
  make_own_changes();
  const auto everything = [&] {
    return own_changes() + sh("git rev-parse HEAD; cksum .git/index");
  };
  sh("touch .git/index.lock");
  const auto before = everything();
  const auto branch = sh("cctask freeze");
  EXPECT_THAT(branch, testing::MatchesRegex("freeze/t-[0-9]{8}-[0-9]{6}"));
  EXPECT_THAT(changes_in(branch), ElementsAre("A\tadded", "M\tboth", "M\tmodified", "D\tremoved",
                                              "M\tstaged", "A\tuntracked"));
  EXPECT_EQ(everything(), before);
}

TEST_F(Freezing, WithNoWorkMakesNoBranch) {
  EXPECT_TRUE(exits(0, cctask({"freeze"}), "no uncommitted work"));
  EXPECT_TRUE(exits(0, cctask({"thaw"}), "no freeze"));
}

TEST_F(Freezing, IsPushedOnlyOnRequestAndAloneOnly) {
  sh("git init -q --bare ~/remote; git remote add origin ~/remote; touch a; cctask fail a why; "
     "git config push.followTags true; git tag -am private v1");
  EXPECT_EQ(sh("git ls-remote origin"), "");
  EXPECT_TRUE(exits(1, run("touch b; false", {"--attempts", "1", "--push", "origin"})));
  EXPECT_EQ(sh("git ls-remote origin | cut -f 2"), "refs/heads/" + freezes().at(1));
}

TEST_F(Freezing, AFailedPushLosesNothingAndStopsNothing) {
  const auto outcome =
      run(R"(touch "$1"; [ "$1" = b ])", {"--attempts", "1", "--push", home() / "nowhere"});
  EXPECT_TRUE(exits(1, outcome, "could not be pushed"));
  EXPECT_THAT(items("completed"), ElementsAre("b"));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\ta"));

  sh("touch more");
  EXPECT_TRUE(exits(1, cctask({"freeze", "--push", home() / "nowhere"}), "is safe here"));
  EXPECT_THAT(changes_in(freezes().at(1)), ElementsAre("A\tmore"));
}

TEST_F(Freezing, CtrlCEndsAPushThatHangs) {
  sh("git init -q --bare ~/remote");
  put_hook("pre-push", "pause_at pushing");
  auto runner = start("touch a; false", {"--push", home() / "remote"});
  ASSERT_TRUE(runner.reaches("pushing"));
  runner.kill(SIGINT);
  const auto outcome = runner.finish();
  EXPECT_TRUE(exits(130, outcome, "is safe here"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("no answer in 1m")));
}

TEST_F(Freezing, ThawRebasesUnfinishedWorkAndDiscardsTheRest) {
  sh("echo half > a; cctask fail a why; echo half > b; cctask fail b why; echo whole > b; cctask "
     "done b");
  sh("touch mine; git add mine");
  const auto discarded = freezes().at(1);
  EXPECT_TRUE(exits(0, cctask({"thaw"}), "discarded"));
  EXPECT_EQ(subjects().back(), "thaw: a");
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\ta"));
  EXPECT_EQ(file("a") + file("b"), "half\nwhole\n");
  EXPECT_THAT(uncommitted(), ElementsAre("A  mine"));
  EXPECT_THAT(freezes(), IsEmpty());
  EXPECT_EQ(sh(fmt::format("git show refs/cctask/{}:b", discarded)), "half");
}

TEST_F(Freezing, ThawOfWhatIsStillInTheWorkTreeCommitsNothing) {
  make_own_changes();
  sh("cctask freeze; touch later");
  const auto own = own_changes();
  EXPECT_TRUE(exits(0, cctask({"thaw"}), "here already"));
  EXPECT_EQ(own_changes(), own);
  EXPECT_EQ(subjects().back(), "start");
  EXPECT_THAT(freezes(), IsEmpty());
}

TEST_F(Freezing, ThawChangesNothingOnAConflict) {
  sh("echo frozen > a; cctask fail a why; echo mine > a");
  EXPECT_TRUE(exits(1, cctask({"thaw"})));
  sh("git add a; git commit -qm mine");
  EXPECT_TRUE(exits(1, cctask({"thaw"}), "conflict"));
  EXPECT_EQ(file("a"), "mine\n");
  EXPECT_EQ(subjects().back(), "mine");
  EXPECT_THAT(uncommitted(), IsEmpty());

  EXPECT_TRUE(exits(0, cctask({"thaw", freezes().at(0), "--discard"})));
  EXPECT_THAT(freezes(), IsEmpty());
}

TEST_F(Freezing, ABranchNamedFreezeIsNoObstacle) {
  sh("git branch freeze");
  EXPECT_TRUE(exits(1, run("touch $1; [ $1 = b ]", {"--attempts", "1"})));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b ok"));
  EXPECT_THAT(reported("a", "branch"), testing::StartsWith("cctask-freeze/t-"));
  EXPECT_TRUE(exits(0, cctask({"thaw"})));
  EXPECT_THAT(tracked(), Contains("a"));
}

TEST_F(Freezing, ThawLandsOnlyWhatPassesTheLastRunsVerify) {
  EXPECT_TRUE(exits(1, run(append_line, {"--attempts", "1", "--verify", "grep -f ~/good {item}"})));
  sh("echo b > ~/good");
  EXPECT_TRUE(exits(1, cctask({"thaw"}), "--verify"));
  EXPECT_THAT(tracked(), ElementsAre("b", "task_manifest.json"));
  EXPECT_THAT(freezes(), SizeIs(1));

  EXPECT_TRUE(exits(0, cctask({"thaw", "--verify", "grep a a"})));
  EXPECT_EQ(file("a"), "a\n");
  EXPECT_THAT(worktrees(), IsEmpty());
}

TEST_F(Freezing, ThawLandsNothingThatAHookRefuses) {
  sh("touch a; cctask fail a why");
  put_hook("pre-commit", "[ ! -e a ]");
  EXPECT_TRUE(exits(1, cctask({"thaw"}), "pre-commit"));
  EXPECT_THAT(tracked(), ElementsAre("task_manifest.json"));
  EXPECT_THAT(freezes(), SizeIs(1));
}

TEST_F(Freezing, ThawMakesAWaitingItemOk) {
  sh("echo mine > a");
  EXPECT_TRUE(exits(1, run(append_line)));
  sh("rm a");
  EXPECT_TRUE(exits(0, cctask({"thaw"})));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
  EXPECT_EQ(file("a"), "a\n");
}

}  // namespace
}  // namespace cctask::proof
