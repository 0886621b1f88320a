// The project's rules for commits: its hooks, its messages and its signatures.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using Hooks = Pair;

TEST_F(Hooks, RunAfterVerifyInTheWorktreeButPostCommitInTheCheckout) {
  for (const char* name : {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"}) {
    put_hook(name,
             R"(echo "${0##*/} in ${PWD##*/}:" $(git diff --cached --name-only -- a) >> ~/calls)");
  }
  EXPECT_TRUE(exits(
      0, run("[ $1 = b ] || touch a", {"--verify", "[ {item} = b ] || echo verify >> ~/calls"})));
  EXPECT_THAT(calls(), UnorderedElementsAre("a", "verify", "pre-commit in my project.cctask-1: a",
                                            "prepare-commit-msg in my project.cctask-1: a",
                                            "commit-msg in my project.cctask-1: a",
                                            "post-commit in my project:", "b"));
  EXPECT_EQ(calls().at(1), "verify");
}

TEST_F(Hooks, WhatPreCommitMendsIsStagedVerifiedAgainAndCommitted) {
  put_hook("pre-commit", R"(for name in $(git diff --cached --name-only -- a b); do
    grep -q tidy $name || { echo tidy >> $name; exit 1; }; done)");
  EXPECT_TRUE(exits(0, run(append_line, {"--attempts", "1", "--verify", "cp {item} ~/verified"})));
  EXPECT_EQ(sh("git show HEAD:a HEAD:b"), "a\ntidy\nb\ntidy");
  EXPECT_EQ(at_home("verified"), "b\ntidy\n");
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Hooks, AMendingThatBreaksVerifyDoesNotLand) {
  put_hook("pre-commit", "echo broken > a; git add a");
  EXPECT_TRUE(exits(
      1, run(append_line, {"--limit", "1", "--attempts", "1", "--verify", "! grep broken a"})));
  EXPECT_THAT(tracked(), ElementsAre("task_manifest.json"));
}

TEST_F(Hooks, APreCommitThatNeverStopsMendingFailsTheItem) {
  put_hook("pre-commit", "echo more >> a; exit 1");
  EXPECT_TRUE(exits(1, run(append_line, {"--limit", "1", "--attempts", "1"})));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b queued"));
}

TEST_F(Hooks, ARefusalFailsThatAttemptAndTheNextHearsWhy) {
  put_hook("pre-commit", "! grep -s var a || { echo 'no-var, says index.lock'; exit 1; }");
  EXPECT_TRUE(
      exits(0, run(R"(case $CCTASK_FEEDBACK in *no-var*) echo let ;; *) echo var ;; esac > $1)")));
  EXPECT_THAT(calls(), ElementsAre("a", "a", "b"));
  EXPECT_EQ(file("a") + file("b"), "let\nvar\n");
}

TEST_F(Hooks, AnItemThatIsAlwaysRefusedFailsAndTheRunGoesOn) {
  put_hook("pre-commit", "[ ! -e a ]");
  EXPECT_TRUE(exits(1, run(append_line, {"--attempts", "2"})));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b ok"));
  EXPECT_THAT(reported("a", "reason"), HasSubstr("pre-commit"));
  EXPECT_THAT(changes_in(reported("a", "branch")), ElementsAre("A\ta"));
}

TEST_F(Hooks, ASilentOneFailsTheAttempt) {
  put_hook("pre-commit", "await never");
  EXPECT_TRUE(
      exits(1, run(append_line, {"--limit", "1", "--attempts", "1", "--silence", "1"}), "silent"));
  EXPECT_THAT(items("failed"), ElementsAre("a"));
}

TEST_F(Hooks, InAnIgnoredFolderRunAsHuskyInstallsThem) {
  put_script(folder / ".husky/_/pre-commit", R"(. "${0%/*}/h")");
  commit_all(R"(echo '*' > .husky/_/.gitignore; echo 'sh -e "${0%/*/*}/${0##*/}"' > .husky/_/h
    echo 'test ! -e a' > .husky/pre-commit; echo nothing > .worktreeinclude
    git config core.hooksPath .husky/_)");
  EXPECT_TRUE(exits(1, run(append_line, {"--attempts", "1"})));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b ok"));
}

TEST_F(Hooks, WhatPostCommitLeavesIsNotTheNextItems) {
  put_hook("post-commit", "git log -1 --format=%s >> report");
  EXPECT_TRUE(exits(0, run(append_line)));
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\tb", "M\ttask_manifest.json"));
  EXPECT_EQ(file("report"), "progress: a (ok)\nprogress: b (ok)\n");
}

TEST_F(Hooks, MayAddToTheMessageWhichNamesTheItemInATrailer) {
  put_hook("commit-msg", R"(git interpret-trailers --in-place --trailer 'Change-Id: I1' "$1")");
  EXPECT_TRUE(exits(0, run(append_line, {"--message", "#{id}: {item} is {status}"})));
  EXPECT_EQ(subjects().back(), "#t: b is ok");
  EXPECT_EQ(sh("git log -1 --format='%(trailers:key=Change-Id,valueonly,separator=)'"), "I1");
  EXPECT_THAT(sh("git log -1 --format='%(trailers:key=Cctask-Item,valueonly,separator=)'"),
              testing::MatchesRegex("\"?b\"?"));
}

struct Conventions : Batch {
  Conventions() {
    put_hook("commit-msg", R"(grep -Eq '^(feat|chore):' "$1" || { echo wants a type; exit 1; })");
  }
};

TEST_F(Conventions, ARefusedMessageHaltsAndFailsNoItem) {
  init({"a", "b"});
  const auto halted = run(append_line);
  EXPECT_TRUE(exits(1, halted, "wants a type"));
  EXPECT_THAT(halted.err, HasSubstr("--message"));
  EXPECT_THAT(items("queued"), ElementsAre("a", "b"));
  EXPECT_TRUE(exits(0, run(append_line, {"--message", "feat: {item}"})));
  EXPECT_EQ(sh("git log -2 --format=%s; cat a"), "feat: b\nfeat: a\na");
}

TEST_F(Conventions, TheMessageOfInitServesEveryCommand) {
  sh("cctask init --id t --message 'chore: {item} ({status})' a b; touch a; cctask done a");
  EXPECT_TRUE(exits(0, run(append_line)));
  EXPECT_EQ(sh("git log -2 --format=%s"), "chore: b (ok)\nchore: a (ok)");
}

struct Signing : Batch {
  Signing() {
    put_script(home() / "bin/sign", R"(cat > /dev/null; [ ! -e ~/locked ] || exit 2
      printf '\n[GNUPG:] SIG_CREATED \n' >&2
      printf '%s\n' '-----BEGIN PGP SIGNATURE-----' x '-----END PGP SIGNATURE-----')");
    sh("git config gpg.program sign; git config commit.gpgSign true");
    init({"a", "b", "c"});
  }
};

TEST_F(Signing, CoversEveryCommitOnTheBranch) {
  EXPECT_TRUE(exits(1, run("touch $1; [ $1 != c ]", {"--jobs", "3", "--attempts", "1"})));
  sh("cctask thaw; cctask redo --revert a; cctask add d; touch d; cctask done d");
  EXPECT_THAT(subjects(), SizeIs(testing::Ge(7U)));
  EXPECT_EQ(sh("for commit in $(git rev-list HEAD); do git cat-file commit $commit | "
               "grep -q ^gpgsig || git log -1 --format=%s $commit; done"),
            "");
}

TEST_F(Signing, AKeyThatIsLockedHaltsAndFailsNoItem) {
  sh("touch ~/locked");
  EXPECT_TRUE(exits(1, run(append_line), "sign"));
  EXPECT_THAT(calls(), ElementsAre("a"));
  sh("rm ~/locked");
  EXPECT_TRUE(exits(0, run(append_line)));
  EXPECT_EQ(file("a"), "a\n");
}

}  // namespace
}  // namespace cctask::proof
