// Long lists, long histories and long logs.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Scale : Batch {
  void commit_manifest(const Json& whole) const {
    process::put_file(folder / "task_manifest.json", whole.dump(2));
    commit_all("");
  }
};

TEST_F(Scale, TwentyThousandFailedItemsAreQueuedAgainInOneCommit) {
  Json failed = Json::array();
  for (int item = 0; item < 20'000; ++item) {
    failed.push_back({{"item", std::to_string(item)}, {"reason", "why"}});
  }
  commit_manifest({{"task_id", "t"}, {"failed", failed}, {"queued", Json::array()}});
  EXPECT_TRUE(exits(0, run(append_line, {"--retry-failed", "--limit", "1"})));
  EXPECT_EQ(status()["completed"], 1);
  EXPECT_EQ(manifest()["queued"].size(), 19'999U);
  EXPECT_THAT(subjects(), SizeIs(testing::Le(3U)));
}

TEST_F(Scale, TheManyVersionsOfAManifestArePacked) {
  Json completed = Json::array();
  for (int item = 0; item < 985; ++item) {
    completed.push_back({{"item", fmt::format("old{}", item)}});
  }
  commit_manifest({{"task_id", "t"}, {"completed", completed}, {"queued", lines_of(sh("seq 20"))}});
  // They take the count past a round number, and each makes three objects.
  sh("for item in $(seq 20); do cctask done $item; done");
  EXPECT_LT(std::stoi(sh("git count-objects")), 20 * 3 / 2);
}

TEST_F(Scale, ALogKeepsItsFirstSixteenMebibytesAndItsLastOne) {
  init({"a"});
  EXPECT_TRUE(exits(0, run("echo first; yes 'a line of a worker that will not stop' | "
                           "head -c 40000000; echo last")));
  const auto log = file("logs/t/a_1.log");
  EXPECT_NEAR(static_cast<double>(log.size()), 17 << 20, 100'000);
  EXPECT_THAT(log.substr(0, 1000), HasSubstr("first"));
  EXPECT_THAT(log.substr(log.size() - 1000), HasSubstr("last"));
}

TEST_F(Scale, AWorkerThatRunsYesIsEndedByTheTimeout) {
  init({"a"});
  EXPECT_TRUE(exits(1, run("yes", {"--timeout", "1"})));
  EXPECT_LT(std::filesystem::file_size(folder / "logs/t/a_1.log"), 18U << 20U);
}

}  // namespace
}  // namespace cctask::proof
