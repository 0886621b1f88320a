// What goes into a checkpoint, and what does not.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using Commits = Batch;

TEST_F(Commits, AManifestThatIEditBetweenRunsIsCommittedAlone) {
  make_own_changes();
  const auto own = own_changes();
  init({"a"});
  sh(R"(sed 's/"a"/"a", "b"/' task_manifest.json > ~/edited; mv ~/edited task_manifest.json)");
  EXPECT_TRUE(exits(0, run(append_line)));
  EXPECT_EQ(own_changes(), own);
  EXPECT_THAT(subjects(), ElementsAre("start", "plan: t (1 items)", "plan: t (2 items)",
                                      "progress: a (ok)", "progress: b (ok)"));
}

TEST_F(Commits, VerifysEditsLandButNotItsNewFiles) {
  commit_all("echo 1 > snapshot");
  init({"a", "b"});
  EXPECT_TRUE(
      exits(0, run(append_line, {"--verify", "echo {item} | tee snapshot coverage >> {item}"})));
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\tb", "M\tsnapshot", "M\ttask_manifest.json"));
  EXPECT_EQ(file("b"), "b\nb\n");
  EXPECT_THAT(uncommitted(), IsEmpty());
}

/// In a worktree, and in place.
struct Reshaping : Batch, testing::WithParamInterface<bool> {
  static constexpr const char* reshape =
      "git mv staged-move moved; mv plain-move elsewhere; rm gone; chmod +x mode; "
      "rm file; mkdir file; echo 2 > file/inner; rm -r folder; echo 2 > folder; "
      "mv linked target; ln -s target linked; touch brief; git add brief; rm brief";

  Reshaping() {
    sh("mkdir folder linked; "
       "echo 1 | tee staged-move plain-move gone mode file folder/inner linked/inner; "
       "git add .; git commit -qm start");
    if (GetParam()) {
      options.emplace_back("--in-place");
    } else {
      sh("touch mine; git add mine");
    }
    own = uncommitted();
    init({"a"});
  }

  Words options{"--attempts", "1"};
  Words own;
  Words reshaped{"A\telsewhere",    "D\tfile",  "A\tfile/inner", "A\tfolder",
                 "D\tfolder/inner", "D\tgone",  "A\tlinked",     "D\tlinked/inner",
                 "M\tmode",         "A\tmoved", "D\tplain-move", "D\tstaged-move",
                 "A\ttarget/inner"};
};

TEST_P(Reshaping, IsCommitted) {
  EXPECT_TRUE(exits(0, run(reshape, options)));
  reshaped.emplace_back("M\ttask_manifest.json");
  EXPECT_EQ(changes_in("HEAD"), reshaped);
  EXPECT_EQ(uncommitted(), own);
}

TEST_P(Reshaping, IsFrozenAndUndone) {
  EXPECT_TRUE(exits(1, run(fmt::format("{}; exit 1", reshape), options), "1 failed"));
  EXPECT_EQ(changes_in(freezes().at(0)), reshaped);
  EXPECT_EQ(uncommitted(), own);
}

INSTANTIATE_TEST_SUITE_P(InPlace, Reshaping, testing::Bool());

TEST_F(Commits, AManifestInASubfolderHasItsLogsBesideIt) {
  sh("mkdir plans; cctask init --id t --manifest plans/p.json a b");
  sh("echo a > a; git add a; cd plans; cctask done --manifest p.json a");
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
  auto in_main = start("pause_at working");
  ASSERT_TRUE(in_main.reaches("working"));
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
