// `cctask run --in-place`.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using InPlace = Pair;

TEST_F(InPlace, WorksInTheCheckoutAndLandsOnlyTheNetChange) {
  EXPECT_TRUE(exits(0, run(append_line + "; pwd > ~/where; git checkout -qb own-$1; git add $1; "
                                         "git commit -qm own",
                           {"--in-place"})));
  EXPECT_THAT(at_home("where"), testing::EndsWith("/my project\n"));
  EXPECT_EQ(sh("git branch --show-current"), "main");
  EXPECT_THAT(subjects(), ElementsAre("plan: t (2 items)", "progress: a (ok)", "progress: b (ok)"));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(InPlace, AWorkersOwnCommitDoesNotGetPastVerify) {
  EXPECT_TRUE(exits(1, run(append_line + "; git add $1; git commit -qm own",
                           {"--in-place", "--attempts", "1", "--verify", "[ {item} = b ]"})));
  EXPECT_THAT(subjects(),
              ElementsAre("plan: t (2 items)", "progress: a (failed)", "progress: b (ok)"));
  EXPECT_THAT(tracked(), ElementsAre("b", "task_manifest.json"));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\ta"));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(InPlace, DemandsACleanTreeAndOneWorker) {
  EXPECT_TRUE(exits(2, run(append_line, {"--in-place", "--jobs", "2"}), "--jobs"));
  make_own_changes();
  const auto own = own_changes();
  EXPECT_TRUE(is_refused(run(append_line, {"--in-place"}), "stash"));
  EXPECT_THAT(calls(), IsEmpty());
  EXPECT_EQ(own_changes(), own);
}

TEST_F(InPlace, NeitherTakesNorRemovesAnUntrackedFileOfMine) {
  sh("echo mine > my.env");
  run(append_line + "; [ $1 = b ]", {"--in-place", "--attempts", "1"});
  EXPECT_EQ(file("my.env"), "mine\n");
  EXPECT_FALSE(history_holds("mine\n"));
}

TEST_F(InPlace, AnItemThatEditsGitignoreCommitsNoSecret) {
  commit_all("echo .env > .gitignore; echo mine > .env");
  run(": > .gitignore", {"--in-place", "--limit", "1"});
  EXPECT_THAT(calls(), ElementsAre("a"));
  EXPECT_EQ(file(".env"), "mine\n");
  EXPECT_FALSE(history_holds("mine\n"));
}

TEST_F(InPlace, AfterAKillWhatIsThereIsLeftForMeToJudge) {
  commit_all("echo 1 > a");
  kill_after("echo half > a", {"--in-place"});
  EXPECT_TRUE(is_refused(run(append_line, {"--in-place"}), "stash"));
  EXPECT_EQ(file("a"), "half\n");
  sh("git stash -q");
  EXPECT_TRUE(exits(0, run(append_line, {"--in-place"})));
  EXPECT_EQ(file("a"), "1\na\n");
}

}  // namespace
}  // namespace cctask::proof
