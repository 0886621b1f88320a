// SIGKILL at random points. Run by hand, --gtest_random_seed=N draws other ones.
#include <random>
#include <thread>

#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

constexpr int kills_a_batch = 25;

/// Two edits, so that a kill can leave half. A file with two lines shows an item done twice.
constexpr const char* edit_twice = R"(echo "$1" >> "$1"; echo "$1" >> all)";

class KilledBatch : public Observed {
 public:
  KilledBatch(bool with_group, bool with_own_changes) : with_group_{with_group} {
    if (with_own_changes) make_own_changes();
    for (int item = 0; item < 16; ++item) items_.push_back(fmt::format("item{}", item));
  }

  /// Gives the number of kills that struck.
  int suffer(std::mt19937& random) {
    sh("touch untracked");
    const auto own = own_changes();
    const auto began = process::Clock::now();
    init(items_);
    // About the time of a start, a recovery and an item or two, however loaded the machine is.
    const auto span = (process::Clock::now() - began) * 3;

    int kills = 0;
    for (; kills < kills_a_batch; ++kills) {
      auto started = launch(run_of(edit_twice));
      started.own_group = with_group_;
      process::Process runner{started};
      std::this_thread::sleep_for(span * (random() % 1000) / 1000);
      runner.kill();
      const auto outcome = runner.finish();
      if (outcome.signal == SIGKILL) continue;
      EXPECT_TRUE(exits(0, outcome));
      break;
    }
    EXPECT_TRUE(exits(0, run(edit_twice)));
    expect_each_item_once();
    EXPECT_EQ(own_changes(), own);
    return kills;
  }

 private:
  void expect_each_item_once() const {
    EXPECT_EQ(items("completed"), items_);
    EXPECT_EQ(lines_of(file("all")), items_);
    Words expected;
    for (const auto& item : items_) {
      expected.insert(expected.end(), {fmt::format("progress: {} (ok)", item), "", "1\t0\tall",
                                       "1\t0\t" + item, "task_manifest.json"});
    }
    EXPECT_EQ(
        lines_of(sh("git log --reverse --format=%s --numstat $(git rev-parse :/^plan)..HEAD | "
                    "sed 's/.*task_manifest/task_manifest/'")),
        expected);
  }

  bool with_group_;
  Words items_;
};

void kill_many_times(bool with_group) {
  std::mt19937 random{
      static_cast<unsigned>(GTEST_FLAG_GET(random_seed) * 2 + (with_group ? 1 : 0))};
  for (int kills = 0, batch = 0; kills < KILLS && !testing::Test::HasFailure(); ++batch) {
    kills += KilledBatch{with_group, batch % 2 == 0}.suffer(random);
  }
}

TEST(Kills, OfTheRunnerAloneCostNoItemAndRepeatNone) {
  kill_many_times(false);
}

TEST(Kills, OfItsProcessGroupCostNoItemAndRepeatNone) {
  kill_many_times(true);
}

}  // namespace
}  // namespace cctask::proof
