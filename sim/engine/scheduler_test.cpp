#include "sim/engine/scheduler.hpp"

#include <gmock/gmock.h>

#include "sim/engine/random.hpp"
#include "sim/engine/trace.hpp"

namespace ccsim {
namespace {

using ::testing::ElementsAre;

struct Engine : ::testing::Test {
  Scheduler scheduler;
  Signal bell;
  std::vector<std::string> log;

  void note(std::string_view what) {
    log.push_back(fmt::format("{}@{}", what, scheduler.elapsed().count()));
  }
  Task<int> nap(Duration length) {
    if (length > 0s) co_await scheduler.sleep(length);
    co_return 1;
  }
  Task<> naps(const char* name, int count, Duration length) {
    int taken = 0;
    while (taken < count) taken += co_await nap(length);
    note(name);
  }
  Task<> listen(const char* name, Duration timeout) {
    co_await scheduler.wait(bell, timeout);
    note(name);
  }
  Task<> ring(Duration after) {
    co_await scheduler.sleep(after);
    scheduler.notify(bell);
  }
  void run() {
    while (scheduler.step()) {
    }
  }
};

TEST_F(Engine, RunsInOrderOfTimeThenOfScheduling) {
  scheduler.spawn(naps("late", 3, 2ms));
  scheduler.spawn(naps("first", 1, 5ms));
  scheduler.spawn(naps("second", 1, 5ms));
  run();
  EXPECT_THAT(log, ElementsAre("first@5", "second@5", "late@6"));
}

TEST_F(Engine, AWaitEndsOnceBySignalOrByTimeout) {
  scheduler.spawn(listen("patient", 9ms));
  scheduler.spawn(listen("hasty", 1ms));
  scheduler.spawn(ring(4ms));
  run();
  EXPECT_THAT(log, ElementsAre("hasty@1", "patient@4"));
  EXPECT_EQ(scheduler.elapsed(), 4ms);
}

TEST_F(Engine, ASignalWakesInOrderOfWaitingBehindWhatIsDueAlready) {
  scheduler.spawn(listen("first", 9ms));
  scheduler.spawn(listen("second", 8ms));
  scheduler.spawn(ring(4ms));
  scheduler.spawn(listen("due", 4ms));
  scheduler.spawn(naps("sleeper", 1, 4ms));
  run();
  EXPECT_THAT(log, ElementsAre("due@4", "sleeper@4", "first@4", "second@4"));
}

TEST_F(Engine, TasksThatNeverWaitUseNoStack) {
  scheduler.spawn(naps("done", 300'000, 0ms));
  run();
  EXPECT_THAT(log, ElementsAre("done@0"));
}

TEST(Random, DependsOnSeedAndStreamAlone) {
  const auto draws = [](Random random) {
    return std::array{random.between(0, 1 << 30), random.between(0, 1 << 30)};
  };
  EXPECT_EQ(draws({1, 1}), draws({1, 1}));
  EXPECT_NE(draws({1, 1}), draws({1, 2}));
  EXPECT_NE(draws({1, 1}), draws({2, 1}));
}

TEST(Trace, HashesTimeActorPhraseAndValues) {
  const auto hash = [](Duration at, std::string_view who, int value) {
    Trace trace;
    trace.note(at, who, "did {}", value);
    return trace.hash();
  };
  EXPECT_EQ(hash(1ms, "a", 1), hash(1ms, "a", 1));
  EXPECT_THAT((std::array{hash(2ms, "a", 1), hash(1ms, "b", 1), hash(1ms, "a", 2)}),
              ::testing::Each(::testing::Ne(hash(1ms, "a", 1))));
}

}  // namespace
}  // namespace ccsim
