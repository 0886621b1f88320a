// The whole job: trying a few items, changing the queue, stopping, and cleaning up.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Steering : Pair {
  const std::string pausing_at_b = append_line + "; [ $1 != b ] || pause_at b";
};

TEST_F(Steering, ADryRunPrintsEachCommandAndChangesNothing) {
  const auto everything = [&] { return sh("find ~ -type f -exec cksum {} + | sort"); };
  const auto before = everything();
  const auto outcome = cctask({"run", "--dry-run", "--setup", "touch ~/ran", "--check",
                               "touch ~/ran", "--prompt", "Port {item} now", "--", "--model", "m"});
  EXPECT_TRUE(exits(0, outcome));
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("Port a now"), HasSubstr("Port b now"), HasSubstr("--model")));
  EXPECT_THAT(cctask({"run", "--dry-run", "--limit", "1", "--", "port", "<{item}>"}).out,
              AllOf(HasSubstr("<a>"), Not(HasSubstr("<b>"))));
  EXPECT_EQ(everything(), before);
}

TEST_F(Steering, ALimitTakesTheFirstItemsAndPutsOffFinalize) {
  sh("cctask add c");
  EXPECT_TRUE(exits(
      0, run(append_line, {"--limit", "2", "--jobs", "8", "--finalize", "echo end >> ~/calls"})));
  EXPECT_THAT(calls(), UnorderedElementsAre("a", "b"));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok", "c queued"));
}

TEST_F(Steering, AddQueuesEachItemOnceAndNoCompletedOne) {
  sh(R"(cctask done a; cctask add a b c c; printf 'd\0e f\0' | cctask add --from -)");
  EXPECT_THAT(items("queued"), ElementsAre("b", "c", "d", "e f"));
  EXPECT_EQ(manifest()["total_items"], 5);
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Steering, AddAndRedoReachARun) {
  auto runner = start(pausing_at_b);
  ASSERT_TRUE(runner.reaches("b"));
  ASSERT_TRUE(runner.comes_to([&] { return reported("a", "outcome") == "ok"; }));
  sh("cctask add c; cctask redo a");
  runner.resume("b");
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_THAT(calls(), UnorderedElementsAre("a", "b", "c", "a"));
  EXPECT_EQ(file("a") + file("b") + file("c"), "a\na\nb\nc\n");
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Steering, WhatIsAddedDuringARunOutlastsItsKill) {
  auto runner = start(pausing_at_b);
  ASSERT_TRUE(runner.reaches("b"));
  sh("cctask add c");
  runner.kill();
  runner.finish();
  EXPECT_TRUE(exits(0, run(append_line)));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok", "c ok"));
}

TEST_F(Steering, RevertReachesARun) {
  auto runner = start(pausing_at_b);
  ASSERT_TRUE(runner.reaches("b"));
  ASSERT_TRUE(runner.comes_to([&] { return reported("a", "outcome") == "ok"; }));
  sh("cctask redo --revert a");
  runner.resume("b");
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_THAT(calls(), ElementsAre("a", "b", "a"));
  EXPECT_EQ(file("a") + file("b"), "a\nb\n");
}

TEST_F(Steering, RedoQueuesAFailedOrCompletedItemAndKeepsItsWork) {
  EXPECT_TRUE(exits(1, run(append_line + "; [ $1 = a ]", {"--attempts", "1"})));
  EXPECT_TRUE(is_refused(cctask({"redo", "a", "zebra"}), "zebra"));
  EXPECT_THAT(items("queued"), IsEmpty());
  sh("cctask redo a b");
  EXPECT_THAT(outcomes(), ElementsAre("a queued", "b queued"));
  EXPECT_EQ(file("a"), "a\n");
}

TEST_F(Steering, RevertTakesBackTheItemsLastCommitWithANewOne) {
  EXPECT_TRUE(exits(0, run(append_line)));
  sh("cctask redo a");
  EXPECT_TRUE(exits(0, run(append_line)));
  sh("git branch before; cctask redo --revert a b; git merge-base --is-ancestor before HEAD");
  EXPECT_EQ(file("a"), "a\n");
  EXPECT_THAT(tracked(), ElementsAre("a", "task_manifest.json"));
  EXPECT_THAT(outcomes(), ElementsAre("a queued", "b queued"));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Steering, RevertChangesNothingIfItMeetsMyWork) {
  EXPECT_TRUE(exits(0, run(append_line)));
  for (const char* mine : {"echo mine > a", "git commit -qam mine"}) {
    sh(mine);
    EXPECT_TRUE(exits(1, cctask({"redo", "--revert", "a"}))) << mine;
    EXPECT_EQ(file("a"), "mine\n");
    EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
  }
}

TEST_F(Steering, StopEndsARunAfterTheItemsInHandAndNoLaterRun) {
  sh("cctask add c");
  auto runner = start(append_line + "; pause_at $1", {"--jobs", "2"});
  ASSERT_TRUE(runner.reaches("a") && runner.reaches("b"));
  sh("cctask stop");
  EXPECT_TRUE(runner.comes_to([&] { return status()["run"]["stopping"] == true; }));
  for (const char* item : {"a", "b", "c"}) runner.resume(item);
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok", "c queued"));

  cctask({"stop"});
  EXPECT_TRUE(exits(0, run(append_line)));
  EXPECT_EQ(file("c"), "c\n");
}

TEST_F(Steering, StatusSaysWhetherARunIsAliveAndWhatEachWorkerDoes) {
  EXPECT_EQ(status().at("run"), nullptr);
  auto runner =
      start("touch $1; [ $1 = a ] || pause_at b", {"--jobs", "2", "--verify", "pause_at a"});
  ASSERT_TRUE(runner.reaches("a") && runner.reaches("b"));
  EXPECT_TRUE(runner.comes_to([&] {
    std::map<std::string, std::string> steps;
    for (const Json& worker : Json(status()["run"]["workers"])) {
      steps[worker.at("item")] = worker.at("step");
    }
    return steps.size() == 2 && steps["a"].find("verif") != std::string::npos &&
           steps["b"] != steps["a"];
  }));
  EXPECT_EQ(status()["run"]["pid"], runner.pid());
  runner.kill();
  runner.finish();
  EXPECT_TRUE(process::eventually([&] { return status().at("run").is_null(); }));
}

TEST_F(Steering, CleanRemovesWhatIsSpentAndNothingThatHasNotLanded) {
  sh("echo '*.out' >> .git/info/exclude; echo mine > x.out; cctask add c");
  run("touch $1; echo theirs > x.out; [ $1 = a ] && ! first_time a",
      {"--limit", "2", "--attempts", "2"});
  const auto before = sh("git show-ref; ls -R logs");
  cctask({"clean"});
  EXPECT_EQ(sh("git show-ref; ls -R logs"), before) << "an item is queued";

  sh("cctask done c; touch own; cctask freeze; rm own");
  const auto own = sh(
      "git for-each-ref --format='%(refname:short)' --sort=-refname --count=1 refs/heads/freeze");
  EXPECT_TRUE(exits(0, cctask({"clean"})));
  EXPECT_THAT(lines_of(sh("ls logs/t")),
              AllOf(Not(Contains("a_2.log")), Contains("a_2.files"), Contains("b_2.log")));
  EXPECT_THAT(freezes(), AllOf(Contains(own), Contains(reported("b", "branch"))));
  for (const auto& branch : freezes()) EXPECT_THAT(changes_in(branch), Not(Contains("A\ta")));
  EXPECT_FALSE(std::filesystem::exists(folder / "cb_state.json"));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b failed", "c ok"));
}

}  // namespace
}  // namespace cctask::proof
