// `cctask run --finalize`.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using Finalize = Pair;

TEST_F(Finalize, RunsOnceAndOnlyAfterEveryItem) {
  const Words options{"--finalize", "echo end >> ~/calls; touch summary", "--attempts", "1",
                      "--retry-failed"};
  EXPECT_TRUE(exits(1, run("[ $1 = b ]", options), "--finalize"));
  EXPECT_TRUE(exits(0, run("true", options)));
  EXPECT_TRUE(exits(0, run("true", options)));
  EXPECT_THAT(calls(), ElementsAre("a", "b", "a", "end"));
  EXPECT_THAT(changes_in("HEAD"), Contains("A\tsummary"));
}

TEST_F(Finalize, DoesNotRunWhileAnItemIsWaiting) {
  sh("echo mine > a");
  EXPECT_TRUE(exits(1, run(append_line, {"--finalize", "echo end >> ~/calls"})));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
}

TEST_F(Finalize, CanPushTheBranch) {
  sh("git init -q --bare ~/remote; git remote add origin ~/remote; git push -qu origin main");
  EXPECT_TRUE(exits(0, run(append_line, {"--finalize", "git push"})));
  EXPECT_THAT(tracked("origin/main"), ElementsAre("a", "b", "task_manifest.json"));
  sh("git merge-base --is-ancestor origin/main main");
}

TEST_F(Finalize, CanCommitAndTagAndTakesNothingOfMine) {
  make_own_changes();
  const auto own = own_changes();
  EXPECT_TRUE(exits(0, run(append_line, {"--finalize",
                                         "echo 2 > version; git add version; "
                                         "git commit -qm release version; git tag v2"})));
  EXPECT_THAT(subjects(), Contains("release"));
  sh("git merge-base --is-ancestor v2 main");
  EXPECT_EQ(file("version"), "2\n");
  EXPECT_EQ(own_changes(), own);
  EXPECT_FALSE(history_holds("mine-"));
}

TEST_F(Finalize, IsTriedAgainAfterItFailed) {
  const Words options{"--finalize", "echo end >> ~/calls; ! first_time end"};
  EXPECT_TRUE(exits(1, run("true", options), "--finalize"));
  EXPECT_TRUE(exits(0, run("true", options)));
  EXPECT_THAT(calls(), ElementsAre("a", "b", "end", "end"));
}

TEST_F(Finalize, IsNotRepeatedAfterItWasCutOff) {
  const Words options{"--finalize", "echo end >> ~/calls; pause_at end"};
  auto runner = start("true", options);
  ASSERT_TRUE(runner.reaches("end"));
  runner.kill();
  runner.finish();
  runner.resume("end");
  EXPECT_TRUE(exits(1, run("true", options), "effect"));
  EXPECT_THAT(calls(), ElementsAre("a", "b", "end"));
}

}  // namespace
}  // namespace cctask::proof
