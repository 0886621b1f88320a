// What the cctask that worked in the checkout left behind still resumes.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

/// Of the items a, b and c, the first is done, the second has failed, and the last is queued.
struct Upgrade : Batch {
  Upgrade() {
    sh(R"(echo 1 > c; git add c; git commit -qm start; echo mine > mine
      mkdir -p .git/cctask .git/info logs/t; echo old log > logs/t/c_1.log
      printf 'cb_state.json\n**/logs/t/\n' | tee .git/info/exclude > .git/cctask/excluded
      printf 'mine\0' > .git/cctask/user-paths-1
      cp .git/index .git/cctask/index; touch .git/cctask/lock .git/cctask/watchdog-lock
      echo '{"state": "closed", "fail_count": 1, "opened_at": null}' > cb_state.json)");
    save_manifest({"a"}, {"c"});
    sh(R"(echo a > a; git add a task_manifest.json; git commit -qm 'progress: a (ok)'
      git checkout -qb freeze/t-20270102-100500; echo half > b; git add b
      git commit -qm 'freeze: b' -m 'the command exited 1' -m 'Item: "b"'; git checkout -q main)");
  }

  void save_manifest(const Words& completed, const Words& queued) const {
    Json entries = Json::array();
    for (const auto& item : completed) {
      entries.push_back(
          {{"item", item}, {"finished_at", "2027-01-02T10:00:00Z"}, {"status", "ok"}});
    }
    const Json failure{{"item", "b"},
                       {"reason", "the command exited 1; see logs/t/b_1.log"},
                       {"last_tried_at", "2027-01-02T10:05:00Z"}};
    const Json whole{{"task_id", "t"},
                     {"total_items", 3},
                     {"completed", entries},
                     {"failed", Json::array({failure})},
                     {"queued", queued}};
    process::put_file(folder / "task_manifest.json", whole.dump(2) + '\n');
  }

  /// The run died while the worker had c.
  void cut_off_after(const std::string& edit) const {
    sh(fmt::format(R"(printf +c > .git/cctask/item-1; {}
                      printf 'c\0mine\0' > .git/cctask/changed-at-end-1)",
                   edit));
  }

  void expect_mine_untouched() const {
    EXPECT_THAT(uncommitted(), ElementsAre("?? mine"));
    EXPECT_FALSE(history_holds("mine\n"));
  }
};

TEST_F(Upgrade, ARunGoesOnWithTheQueueAndTheLogs) {
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b failed", "c queued"));
  EXPECT_EQ(status()["breaker"]["fail_count"], 1);
  EXPECT_TRUE(exits(0, run(append_line, {"--retry-failed"})));
  EXPECT_THAT(calls(), UnorderedElementsAre("b", "c"));
  EXPECT_EQ(file("logs/t/c_1.log"), "old log\n");
  expect_mine_untouched();
}

TEST_F(Upgrade, AFreezeThaws) {
  EXPECT_EQ(reported("b", "branch"), "freeze/t-20270102-100500");
  EXPECT_TRUE(exits(0, cctask({"thaw", "--verify", "grep half b"})));
  EXPECT_EQ(subjects().back(), "thaw: b");
  EXPECT_EQ(file("b"), "half\n");
  expect_mine_untouched();
}

TEST_F(Upgrade, ACommitWithNoTrailerCanBeReverted) {
  sh("cctask redo --revert a");
  EXPECT_THAT(tracked(), ElementsAre("c", "task_manifest.json"));
  EXPECT_THAT(items("queued"), UnorderedElementsAre("a", "c"));
}

TEST_F(Upgrade, DoneStillKnowsWhichFilesAreMine) {
  sh("git add mine; echo 2 > c; cctask done c");
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("M\tc", "M\ttask_manifest.json"));
}

TEST_F(Upgrade, HalfAnEditIsNeitherLostNorLanded) {
  cut_off_after("echo torn >> c");
  EXPECT_TRUE(exits(1, run(append_line)));
  EXPECT_TRUE(file("c") == "1\ntorn\n" || history_holds("1\ntorn\n"));
  sh("git checkout -q c");
  EXPECT_TRUE(exits(1, run(append_line)));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b failed", "c ok"));
  EXPECT_EQ(sh("git show HEAD:c"), "1\nc");
  expect_mine_untouched();
}

TEST_F(Upgrade, AnItemThatWasRecordedButNotCommittedIsNotDoneAgainAndDoneCommitsIt) {
  cut_off_after("echo whole >> c");
  save_manifest({"a", "c"}, {});
  EXPECT_TRUE(exits(1, run(append_line), "cctask done"));
  EXPECT_EQ(reported("c", "outcome"), "queued");
  sh("cctask done c");
  EXPECT_TRUE(exits(1, run(append_line)));
  EXPECT_THAT(calls(), IsEmpty());
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b failed", "c ok"));
  EXPECT_EQ(sh("git show HEAD:c"), "1\nwhole");
  expect_mine_untouched();
}

TEST_F(Upgrade, AnOpenBreakerIsStillOpen) {
  sh(R"sh(echo '{"state": "open", "fail_count": 3, "opened_at": "'$(date -u +%FT%TZ)'"}' > cb_state.json)sh");
  auto runner = start(append_line);
  ASSERT_TRUE(runner.comes_to([&] { return !wait().is_null(); }));
  EXPECT_THAT(calls(), IsEmpty());
}

}  // namespace
}  // namespace cctask::proof
