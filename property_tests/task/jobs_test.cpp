// `cctask run --jobs`.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Jobs : Pair {
  /// Both items begin on the same base.
  const std::string together = "touch ~/began-$1; await began-a; await began-b; ";

  /// The verdict on a, which fails, comes only when b's --verify has begun.
  process::Outcome with_b_behind_a_broken_a(std::string_view verify_b) const {
    const auto verify = fmt::format(R"(case {{item}} in
      a) touch ~/verifying; await judged; false ;;
      b) touch ~/judged; {} ;;
      esac)",
                                    verify_b);
    return run(together + "[ $1 = a ] || await verifying; " + append_line,
               {"--jobs", "2", "--attempts", "1", "--verify", verify});
  }
};

TEST_F(Jobs, WorkAtOnceInFoldersOfTheirOwnAndLandInALine) {
  sh("cctask add c d e f g h");
  EXPECT_TRUE(exits(0, run(append_line + "; pwd > ~/in-$1; for item in a b c d e f g h; do "
                                         "await in-$item; done",
                           {"--jobs", "8"})));
  EXPECT_EQ(sh("sort -u ~/in-* | grep -c ."), "8");
  EXPECT_THAT(calls(), SizeIs(8));
  EXPECT_EQ(sh("git rev-list --merges HEAD"), "");
  for (const auto& item : calls()) {
    EXPECT_THAT(changes_in(reported(item, "commit")),
                ElementsAre("A\t" + item, "M\ttask_manifest.json"));
  }
  EXPECT_THAT(uncommitted(), IsEmpty());
  EXPECT_THAT(worktrees(), IsEmpty());
}

TEST_F(Jobs, EditsOfOneFileThatDoNotConflictAreMerged) {
  commit_all("{ echo a; seq 9; echo b; } > shared");
  EXPECT_TRUE(
      exits(0, run(together + "sed s/$1/done/ shared > new; mv new shared", {"--jobs", "2"})));
  EXPECT_EQ(sh("grep -c done shared"), "2");
  EXPECT_THAT(calls(), SizeIs(2));
}

TEST_F(Jobs, AConflictIsDoneAgainAtNoAttempt) {
  sh("cctask add c d e f");
  EXPECT_TRUE(exits(0, run(together + "echo $1 >> shared",
                           {"--jobs", "4", "--attempts", "1", "--threshold", "1"})));
  EXPECT_THAT(lines_of(file("shared")), UnorderedElementsAre("a", "b", "c", "d", "e", "f"));
  EXPECT_THAT(calls(), SizeIs(testing::Gt(6U)));
  for (const auto& item : items("completed")) {
    EXPECT_LE(std::ranges::count(calls(), item), 2) << "a file is reserved after one conflict";
  }
}

TEST_F(Jobs, AFileWithAUnionMergeCausesNoConflict) {
  commit_all("echo 'shared merge=union' > .gitattributes; echo 0 > shared");
  EXPECT_TRUE(exits(0, run(together + "echo $1 >> shared", {"--jobs", "2"})));
  EXPECT_THAT(lines_of(file("shared")), UnorderedElementsAre("0", "a", "b"));
  EXPECT_THAT(calls(), SizeIs(2));
}

TEST_F(Jobs, OfAPairThatFailsVerifyOnlyTogetherOneLands) {
  EXPECT_TRUE(exits(1, run(together + append_line, {"--jobs", "2", "--attempts", "2", "--verify",
                                                    "[ ! -e a ] || [ ! -e b ]"})));
  EXPECT_THAT(outcomes(),
              testing::AnyOf(ElementsAre("a ok", "b failed"), ElementsAre("a failed", "b ok")));
  EXPECT_THAT(tracked(), ElementsAre(items("completed").at(0), "task_manifest.json"));
}

TEST_F(Jobs, AnItemIsNotBlamedForABrokenOneAheadOfIt) {
  EXPECT_TRUE(exits(1, with_b_behind_a_broken_a("[ ! -e a ]")));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b ok"));
  EXPECT_THAT(tracked(), ElementsAre("b", "task_manifest.json"));
  EXPECT_THAT(calls(), SizeIs(2));
}

TEST_F(Jobs, AnItemThatPassedOnlyOnTopOfABrokenOneDoesNotLand) {
  EXPECT_TRUE(exits(1, with_b_behind_a_broken_a("[ -e a ]")));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b failed"));
}

TEST_F(Jobs, ASlowItemHoldsNoOtherBack) {
  sh("cctask add c");
  auto runner = start("[ $1 != a ] || pause_at slow; " + append_line, {"--jobs", "2"});
  ASSERT_TRUE(runner.comes_to([&] { return file("c") == "c\n"; }));
  runner.resume("slow");
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_THAT(items("completed"), ElementsAre("b", "c", "a"));
}

TEST_F(Jobs, ShareTheBreaker) {
  sh("cctask add c d e f");
  auto runner = start(together + "false",
                      {"--jobs", "2", "--attempts", "1", "--threshold", "2", "--cooldown", "1h"});
  ASSERT_TRUE(runner.comes_to([&] { return !wait().is_null(); }));
  sh("cctask stop");
  EXPECT_TRUE(exits(1, runner.finish()));
  EXPECT_THAT(calls(), SizeIs(testing::Le(3U)));
}

TEST_F(Jobs, CtrlCFreezesTheEditsOfEach) {
  auto runner = start(append_line + "; pause_at $1", {"--jobs", "2"});
  ASSERT_TRUE(runner.reaches("a") && runner.reaches("b"));
  runner.kill(SIGINT);
  EXPECT_TRUE(exits(130, runner.finish()));
  EXPECT_THAT(freezes(), SizeIs(2));
  EXPECT_THAT(items("queued"), ElementsAre("a", "b"));
  EXPECT_THAT(worktrees(), IsEmpty());
}

}  // namespace
}  // namespace cctask::proof
