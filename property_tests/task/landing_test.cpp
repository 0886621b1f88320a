// The user goes on working while items land.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Landing : Batch {
  Landing() {
    commit_all("seq 9 > a; echo 1 > notes");
    init({"a", "b"});
  }

  /// Runs the batch. The user runs `script` when the first worker has made its edit.
  process::Outcome meanwhile(const std::string& script, Words options = {}) const {
    auto runner = start(append_line + "; pause_at edited", std::move(options));
    EXPECT_TRUE(runner.reaches("edited"));
    sh(script);
    runner.resume("edited");
    return runner.finish();
  }
};

TEST_F(Landing, WhatIEditOrStageDuringAnItemStaysMine) {
  EXPECT_TRUE(exits(0, meanwhile("echo 2 > notes; touch new staged; git add staged")));
  EXPECT_THAT(uncommitted(), ElementsAre(" M notes", "A  staged", "?? new"));
  EXPECT_THAT(changes_in("HEAD~"), ElementsAre("M\ta", "M\ttask_manifest.json"));
}

TEST_F(Landing, AnItemThatIBeginToEditWaitsAndIsMergedWithMyCommit) {
  EXPECT_TRUE(exits(1, meanwhile("{ echo mine; seq 9; } > a")));
  EXPECT_THAT(outcomes(), ElementsAre("a waiting", "b ok"));
  sh("git commit -qam mine");
  EXPECT_TRUE(exits(0, run(append_line, {"--verify", "cp a ~/verified"})));
  EXPECT_EQ(file("a"), "mine\n1\n2\n3\n4\n5\n6\n7\n8\n9\na\n");
  EXPECT_EQ(at_home("verified"), file("a"));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
}

TEST_F(Landing, AWaitingItemThatConflictsWithMyCommitIsDoneAgain) {
  sh("echo mine >> a");
  EXPECT_TRUE(exits(1, run(append_line)));
  sh("git commit -qam mine");
  EXPECT_TRUE(exits(0, run(append_line, {"--attempts", "1"})));
  EXPECT_THAT(file("a"), testing::EndsWith("9\nmine\na\n"));
  EXPECT_THAT(calls(), ElementsAre("a", "b", "a"));
}

TEST_F(Landing, AFileThatIOnlyTouchedIsNoObstacle) {
  EXPECT_TRUE(exits(0, meanwhile("cp a ~/copy; mv ~/copy a")));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Landing, AfterMyCommitTheItemIsRebasedAndVerifiedAgain) {
  EXPECT_TRUE(exits(0, meanwhile("echo 2 > notes; git commit -qam mine",
                                 {"--limit", "1", "--verify", "cat notes > ~/verified"})));
  EXPECT_THAT(subjects(), ElementsAre("start", "plan: t (2 items)", "mine", "progress: a (ok)"));
  EXPECT_EQ(at_home("verified"), "2\n");
  EXPECT_THAT(calls(), ElementsAre("a"));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Landing, AConflictWithMyCommitIsDoneAgainAtNoAttempt) {
  EXPECT_TRUE(exits(0, meanwhile("echo mine >> a; git commit -qam mine",
                                 {"--attempts", "1", "--threshold", "1"})));
  EXPECT_THAT(file("a"), testing::EndsWith("9\nmine\na\n"));
  EXPECT_THAT(calls(), ElementsAre("a", "a", "b"));
}

TEST_F(Landing, ACommitThatITakeBackDoesNotReturn) {
  sh("touch regret; git add regret; git commit -qm regret");
  EXPECT_TRUE(exits(0, meanwhile("git reset -q --hard HEAD~")));
  EXPECT_THAT(tracked(), ElementsAre("a", "b", "notes", "task_manifest.json"));
  EXPECT_THAT(subjects(), Not(Contains("regret")));
}

TEST_F(Landing, GoesOnOnTheFirstBranchIfISwitch) {
  EXPECT_TRUE(exits(0, meanwhile("git checkout -qb feature; echo mine > a")));
  EXPECT_THAT(subjects(), ElementsAre("start", "plan: t (2 items)"));
  EXPECT_THAT(uncommitted(), ElementsAre(" M a"));
  EXPECT_EQ(file("a"), "mine\n");
  sh("git checkout -qf main");
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
  EXPECT_EQ(file("b"), "b\n");
}

TEST_F(Landing, ACommitThatChangesTheManifestHaltsTheRun) {
  EXPECT_TRUE(exits(1, meanwhile(R"(echo '{"task_id": "t", "queued": ["z"]}' > task_manifest.json
                                 git commit -qam replanned)"),
                    "manifest"));
  EXPECT_THAT(items("queued"), ElementsAre("z"));
  EXPECT_THAT(calls(), ElementsAre("a"));
}

TEST_F(Landing, AnEditOfTheManifestIsKeptAside) {
  EXPECT_TRUE(exits(0, meanwhile("echo my-plan > task_manifest.json"), "kept"));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
  EXPECT_THAT(sh("cat .git/cctask/manifest-*"), HasSubstr("my-plan"));
}

TEST_F(Landing, AnIndexThatIsLockedForAMomentIsWaitedFor) {
  auto runner = start(append_line + "; pause_at edited", {"--verify", "touch ~/verified"});
  ASSERT_TRUE(runner.reaches("edited"));
  sh("echo mine > .git/index.lock");
  runner.resume("edited");
  ASSERT_TRUE(runner.reaches("verified"));
  EXPECT_FALSE(runner.ends_within(500ms));
  EXPECT_EQ(sh("cat .git/index.lock; rm .git/index.lock"), "mine");
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

struct Operation {
  const char* name;
  const char* begin;
  const char* end;
};

void PrintTo(const Operation& operation, std::ostream* out) {
  *out << operation.name;
}

struct Midway : Landing, testing::WithParamInterface<Operation> {};

TEST_P(Midway, LandingWaitsUntilIHaveFinished) {
  sh("git checkout -qb side; echo 2 > notes; git commit -qam side; "
     "git checkout -q main; echo 3 > notes; git commit -qam main");
  auto runner = start(append_line + "; pause_at edited");
  ASSERT_TRUE(runner.reaches("edited"));
  sh(fmt::format("! {} side", GetParam().begin));
  const auto midway = [&] { return sh("git rev-parse HEAD main; git status; git ls-files -s"); };
  const auto before = midway();
  runner.resume("edited");
  ASSERT_TRUE(runner.comes_to([&] { return !wait().is_null(); }));
  EXPECT_EQ(midway(), before);

  sh(fmt::format("echo 4 > notes; git add notes; GIT_EDITOR=true {}", GetParam().end));
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_EQ(sh("git show main:notes main:b"), "4\nb");
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Of, Midway,
                         testing::Values(Operation{"merge", "git merge", "git merge --continue"},
                                         Operation{"rebase", "git rebase", "git rebase --continue"},
                                         Operation{"cherry-pick", "git cherry-pick",
                                                   "git cherry-pick --continue"}));

}  // namespace
}  // namespace cctask::proof
