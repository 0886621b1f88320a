// Whatever a worker does, only its net change lands, and the user's uncommitted work is untouched.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Isolation : Batch {
  Isolation() {
    commit_all("echo .env > .gitignore; echo mine-secret > .env");
    make_own_changes();
    own = own_changes();
    init({"a", "b"});
  }

  void expect_mine_untouched() const {
    EXPECT_EQ(own_changes(), own);
    EXPECT_EQ(file(".env"), "mine-secret\n");
    EXPECT_FALSE(history_holds("mine-"));
    EXPECT_EQ(sh("git branch --show-current"), "main");
    EXPECT_THAT(worktrees(), IsEmpty());
  }

  std::string own;
};

/// A worker whose net change is one line in its item, which `edit` makes.
struct Meddling : Isolation, testing::WithParamInterface<const char*> {};

TEST_P(Meddling, LandsOnlyItsNetChange) {
  EXPECT_TRUE(exits(
      0, run(fmt::format(R"(edit() {{ echo $CCTASK_ITEM >> $CCTASK_ITEM; }}; {})", GetParam()))));
  EXPECT_THAT(subjects(), ElementsAre("start", "start", "plan: t (2 items)", "progress: a (ok)",
                                      "progress: b (ok)"));
  EXPECT_THAT(changes_in("HEAD~"), ElementsAre("A\ta", "M\ttask_manifest.json"));
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\tb", "M\ttask_manifest.json"));
  EXPECT_EQ(file("a") + file("b"), "a\nb\n");
  expect_mine_untouched();
}

INSTANTIATE_TEST_SUITE_P(
    Git, Meddling,
    testing::Values("git checkout .; git reset --hard; git clean -fdx; edit",
                    "echo junk > modified; git stash; edit",
                    "edit; git add -Af; git commit -m one; git commit --allow-empty -m two",
                    "[ $1 = b ] || git checkout -b other; edit; git add -A; git commit -m own",
                    "edit; git rm -r --cached .",
                    "git update-index --assume-unchanged task_manifest.json; edit; "
                    R"sh(touch "$(git rev-parse --git-dir)/index.lock")sh",
                    "edit; echo '{}' > task_manifest.json; touch cb_state.json; git add -Af",
                    "git merge --no-ff --no-commit $(git commit-tree -p HEAD -m x HEAD:); edit",
                    "edit; rm .git"));

TEST_F(Isolation, VerifySeesTheEditsUnstagedAndAHookSeesThemStaged) {
  sh("echo 1 > old; git add old; git commit -qm old -- old");
  put_hook("pre-commit", "git status --porcelain > ~/hook");
  EXPECT_TRUE(exits(0, run("echo 2 > old; touch new",
                           {"--limit", "1", "--verify", "git status --porcelain > ~/verify"})));
  EXPECT_EQ(at_home("verify"), " M old\n?? new\n");
  EXPECT_EQ(at_home("hook"), "A  new\nM  old\n");
}

TEST_F(Isolation, AWorkerSeesTheBranchsTipInAFolderOfItsOwn) {
  EXPECT_TRUE(exits(0, run(R"(cat modified both removed > ~/seen; ls > ~/listed; pwd > ~/where)")));
  EXPECT_EQ(at_home("seen"), "1\n1\n1\n");
  EXPECT_THAT(at_home("listed"), Not(HasSubstr("untracked")));
  EXPECT_THAT(at_home("where"), testing::EndsWith("/my project.cctask-1\n"));
  expect_mine_untouched();
}

TEST_F(Isolation, AWorkersOwnCommitDoesNotGetPastVerify) {
  EXPECT_TRUE(exits(1, run("echo broken > $1; git add -Af; git commit -m own",
                           {"--verify", "false", "--attempts", "1"})));
  EXPECT_THAT(tracked(), Not(Contains("a")));
  EXPECT_THAT(subjects(), Not(Contains("own")));
  EXPECT_THAT(changes_in(reported("a", "branch")), ElementsAre("A\ta"));
  expect_mine_untouched();
}

TEST_F(Isolation, AWorkerChangesNoRefNorSettingOfMine) {
  sh("git branch topic; git tag v1; git stash store $(git commit-tree -p HEAD -p HEAD -m x HEAD:)");
  const auto repository = [&] {
    return sh("git show-ref | grep -v /main$; git stash list; cat .git/config");
  };
  const auto before = repository();
  EXPECT_TRUE(exits(
      0, run("git branch -D topic; git tag -d v1; git stash clear; git stash --all; "
             "git config user.name Worker; git update-ref refs/heads/main HEAD~2; touch $1")));
  EXPECT_EQ(repository(), before);
  EXPECT_EQ(sh("git log --format=%an | uniq -c | xargs"), "5 Pat");
  expect_mine_untouched();
}

TEST_F(Isolation, AnItemThatEditsGitignoreCommitsNoSecretNorDoesTheNext) {
  EXPECT_TRUE(exits(0, run(": > .gitignore; touch $1; git add -A")));
  EXPECT_THAT(changes_in("HEAD~"), ElementsAre("M\t.gitignore", "A\ta", "M\ttask_manifest.json"));
  EXPECT_THAT(uncommitted(), Contains("?? .env"));
  EXPECT_FALSE(history_holds("mine-"));
}

TEST_F(Isolation, GitsVariablesInTheEnvironmentLeadNoWorkerToTheCheckout) {
  auto started = launch(run_of("git reset --hard; touch $1"));
  started.environment["GIT_DIR"] = folder / ".git";
  started.environment["GIT_WORK_TREE"] = folder;
  started.environment["GIT_INDEX_FILE"] = folder / ".git/index";
  EXPECT_TRUE(exits(0, process::run(started)));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
  expect_mine_untouched();
}

TEST_F(Isolation, NoKindOfCommitOrFreezeTakesOrPushesMine) {
  sh("git init -q --bare ~/remote");
  EXPECT_TRUE(exits(
      1, run(append_line + "; [ $1 != b ]", {"--attempts", "1", "--push", home() / "remote"})));
  sh("cctask add c; echo b > b; cctask done b; touch c; cctask fail c why; cctask thaw; "
     "cctask redo --revert a");
  EXPECT_THAT(lines_of(sh("git diff --name-only :/^start HEAD")),
              ElementsAre("b", "c", "task_manifest.json"));
  expect_mine_untouched();
}

/// A worker whose change meets uncommitted work.
struct Colliding : Isolation, testing::WithParamInterface<const char*> {};

TEST_P(Colliding, WaitsAndLandsLaterWithoutBeingDoneAgain) {
  const auto script = fmt::format("{}; [ $1 = b ] || {{ {}; }}", append_line, GetParam());
  EXPECT_TRUE(exits(1, run(script), "uncommitted"));
  EXPECT_TRUE(exits(1, run(script), "uncommitted"));
  EXPECT_THAT(outcomes(), ElementsAre("a waiting", "b ok"));
  EXPECT_THAT(items("queued"), ElementsAre("a"));
  EXPECT_THAT(freezes(), ElementsAre(reported("a", "branch")));
  expect_mine_untouched();

  auto work = changes_in(freezes().at(0));
  work.emplace_back("M\ttask_manifest.json");
  sh("git stash -qu");
  EXPECT_TRUE(exits(0, run(script)));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
  EXPECT_THAT(changes_in("HEAD"), testing::UnorderedElementsAreArray(work));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Mine, Colliding,
                         testing::Values("echo theirs > modified", "git mv modified renamed",
                                         "rm staged", "chmod +x both", "echo theirs > removed",
                                         "echo theirs > added", "echo theirs > untracked",
                                         "mkdir untracked; touch untracked/inner"));

struct Hidden : Batch, testing::WithParamInterface<const char*> {};

TEST_P(Hidden, EditsAreMineToo) {
  commit_all("echo 1 | tee a other");
  sh(fmt::format("git update-index {} a other; echo mine | tee a other", GetParam()));
  init({"a", "b"});
  const auto mine = [&] { return sh("git ls-files -sv a other; cat a other"); };
  const auto before = mine();
  EXPECT_TRUE(exits(1, run(append_line)));
  EXPECT_THAT(outcomes(), ElementsAre("a waiting", "b ok"));
  EXPECT_EQ(mine(), before);
  EXPECT_FALSE(history_holds("mine\n"));
}

INSTANTIATE_TEST_SUITE_P(FromStatus, Hidden,
                         testing::Values("--assume-unchanged", "--skip-worktree"));

}  // namespace
}  // namespace cctask::proof
