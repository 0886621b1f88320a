// What goes into a checkpoint, and what does not.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using Commits = Batch;

TEST_F(Commits, TheUsersChangesOutlastEveryKindOfCommitAndFreeze) {
  make_own_changes();
  const auto own = own_changes();
  init({"a", "b"});
  sh(R"(sed 's/"b"/"b", "c"/' task_manifest.json > ~/edited; mv ~/edited task_manifest.json)");
  EXPECT_TRUE(
      exits(1, run(R"(echo "$1" > "$1"; git add "$1"; [ "$1" != b ])", {"--attempts", "1"})));
  sh("echo b > b; cctask done b");

  EXPECT_EQ(own_changes(), own);
  EXPECT_THAT(subjects(),
              ElementsAre("start", "plan: t (2 items)", "plan: t (3 items)", "progress: a (ok)",
                          "progress: b (failed)", "progress: c (ok)", "progress: b (ok)"));
  EXPECT_THAT(lines_of(sh("git diff --name-only :/^start HEAD")),
              ElementsAre("a", "b", "c", "task_manifest.json"));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\tb"));
}

TEST_F(Commits, AFileThatBothHaveEditedIsLeftOutAndNamed) {
  init({"a"});
  sh("echo mine > a");
  EXPECT_TRUE(exits(0, run(fmt::format("sleep 0.02; {}", append_line)), "a has changes of yours"));
  EXPECT_EQ(file("a"), "mine\na\n");
  EXPECT_THAT(uncommitted(), ElementsAre("?? a"));
}

TEST_F(Commits, AnItemThatEditsGitignoreCommitsItsOwnFilesButNoSecret) {
  sh("echo secret > .gitignore; touch secret old; git add .; git commit -qm start");
  init({"a"});
  EXPECT_TRUE(exits(0, run(": > .gitignore; mv old new")));
  EXPECT_THAT(changes_in("HEAD"),
              ElementsAre("M\t.gitignore", "A\tnew", "D\told", "M\ttask_manifest.json"));
  EXPECT_THAT(uncommitted(), ElementsAre("?? secret"));
}

TEST_F(Commits, WhatAHookLeavesIsNotTheNextItems) {
  init({"a", "b"});
  put_hook("post-commit", "date >> report");
  EXPECT_TRUE(exits(0, run(append_line)));
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\tb", "M\ttask_manifest.json"));
}

TEST_F(Commits, LogsAndTheBreakerStayOutEvenIfAWorkerStagesThem) {
  init({"a"});
  EXPECT_TRUE(exits(0, run("touch cb_state.json; git add -f logs cb_state.json")));
  EXPECT_EQ(sh("git ls-tree -r --name-only HEAD"), "task_manifest.json");
}

TEST_F(Commits, AMergeThatAWorkerLeavesIsNotConcluded) {
  init({"a"});
  sh("git checkout -qb other; git commit -q --allow-empty -m other; git checkout -q main");
  EXPECT_TRUE(exits(1, run("git merge --no-ff --no-commit other"), "finish or abort it"));
  EXPECT_THAT(subjects(), ElementsAre("plan: t (1 items)"));
}

TEST_F(Commits, AnIndexThatIsLockedForAMomentIsWaitedFor) {
  init({"a"});
  put_script(home() / "bin/git", R"(PATH=${PATH#*:} git "$@"; code=$?
    [ $code = 128 ] && (touch ~/refused; sleep 0.1; rm -f .git/index.lock) >&- 2>&- &
    exit $code)");
  EXPECT_TRUE(exits(0, run("touch .git/index.lock")));
  EXPECT_TRUE(appears("refused"));
}

/// With and without something staged by the user, which takes another way through git.
struct Reshaping : Batch, testing::WithParamInterface<bool> {
  static constexpr const char* reshape =
      "git mv staged-move moved; mv plain-move elsewhere; rm gone; chmod +x mode; "
      "rm file; mkdir file; echo 2 > file/inner; rm -r folder; echo 2 > folder; "
      "mv linked target; ln -s target linked; touch brief; git add brief; rm brief";

  Reshaping() {
    sh("mkdir folder linked; "
       "echo 1 | tee staged-move plain-move gone mode file folder/inner linked/inner; "
       "git add .; git commit -qm start");
    if (GetParam()) sh("touch mine; git add mine");
    own = uncommitted();
    init({"a"});
  }

  Words own;
  Words reshaped{"A\telsewhere",    "D\tfile",  "A\tfile/inner", "A\tfolder",
                 "D\tfolder/inner", "D\tgone",  "A\tlinked",     "D\tlinked/inner",
                 "M\tmode",         "A\tmoved", "D\tplain-move", "D\tstaged-move",
                 "A\ttarget/inner"};
};

TEST_P(Reshaping, IsCommitted) {
  EXPECT_TRUE(exits(0, run(reshape)));
  reshaped.emplace_back("M\ttask_manifest.json");
  EXPECT_EQ(changes_in("HEAD"), reshaped);
  EXPECT_EQ(uncommitted(), own);
}

TEST_P(Reshaping, IsFrozenAndUndone) {
  EXPECT_TRUE(exits(1, run(fmt::format("{}; exit 1", reshape), {"--attempts", "1"}), "1 failed"));
  EXPECT_EQ(changes_in(freezes().at(0)), reshaped);
  EXPECT_EQ(uncommitted(), own);
}

INSTANTIATE_TEST_SUITE_P(Staged, Reshaping, testing::Bool());

TEST_F(Commits, AManifestInASubfolderHasItsLogsBesideIt) {
  sh("mkdir plans; cctask init --id t --manifest plans/p.json a b");
  sh("echo a > a; cd plans; cctask done --manifest p.json a");
  EXPECT_TRUE(exits(0, run(append_line, {"--manifest", "plans/p.json"})));
  EXPECT_THAT(changes_in("HEAD~"), ElementsAre("A\ta", "M\tplans/p.json"));
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\tb", "M\tplans/p.json"));
  EXPECT_EQ(sh("ls plans/logs/t"), "b_1.log");
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Commits, AManifestByHandWorksBeforeTheFirstCommitAndKeepsItsKeys) {
  sh(R"(echo '{"owner": "Pat", "task_id": "t", "queued": ["a"]}' > task_manifest.json)");
  sh("touch mine; git add mine");
  EXPECT_TRUE(exits(0, cctask({"freeze"}), "freeze/t-"));
  EXPECT_TRUE(exits(0, run(append_line)));
  EXPECT_THAT(subjects(), ElementsAre("plan: t (1 items)", "progress: a (ok)"));
  EXPECT_EQ(manifest()["owner"], "Pat");
  EXPECT_THAT(uncommitted(), ElementsAre("A  mine"));
}

TEST_F(Commits, AManifestThatGitIgnoresIsCommittedAllTheSame) {
  sh("mkdir plans; printf '*.json\\nplans/\\n' > .gitignore");
  for (const char* path : {"m.json", "plans/p"}) {
    sh(fmt::format(R"(echo '{{"task_id": "t", "queued": ["a", "b"]}}' > {0}; touch plans/other
      cctask done --manifest {0} a; cctask done --manifest {0} b)",
                   path));
    EXPECT_THAT(changes_in("HEAD"), ElementsAre(fmt::format("M\t{}", path)));
  }
  EXPECT_EQ(subjects().size(), 6U);
}

TEST_F(Commits, AFolderWhoseWorkTreeIsElsewhereIsNotTakenForOne) {
  sh("mkdir ~/elsewhere; git config core.worktree ~/elsewhere");
  EXPECT_TRUE(exits(1, cctask({"init", "--id", "t", "a"})));
  EXPECT_EQ(file("task_manifest.json"), "");
}

TEST_F(Commits, ALinkedWorktreeRunsBesideTheMainOne) {
  init({"a", "b"});
  process::Process in_main{launch(run_of(linger))};
  ASSERT_TRUE(appears("lingering"));
  sh("git worktree add -q -b side ../side");
  folder = home() / "side";
  EXPECT_TRUE(exits(1, run(R"(touch "$1"; [ "$1" = a ])", {"--attempts", "1"}), "1 failed"));
  EXPECT_THAT(subjects(),
              ElementsAre("plan: t (2 items)", "progress: a (ok)", "progress: b (failed)"));
  EXPECT_THAT(uncommitted(), IsEmpty());
  EXPECT_EQ(sh("git rev-list --count main"), "1");
  in_main.kill(SIGTERM);
  EXPECT_TRUE(exits(130, in_main.finish()));
}

}  // namespace
}  // namespace cctask::proof
