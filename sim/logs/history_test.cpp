#include "sim/logs/testing.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

using History = LogDesk;

TEST_F(History, InterleavesLogsByTimeAndBreaksTiesByTheirOrder) {
  machine.put("/one", line("B", 20) + line("C", 30));
  MemoryHost piped{machine, environment, line("A", 10) + line("D", 30) + line("E", 40)};
  EXPECT_EQ(read_logs(piped, {"/one", "-"}).sessions(), "ABCDE");
}

TEST_F(History, OneLogWithNoReadingsFailsTheWhole) {
  machine.put("/good", line("A"));
  machine.put("/empty", "");
  EXPECT_THAT(read_logs(host, {"/good", "/empty"}).error, HasSubstr("/empty holds no readings"));
}

TEST_F(History, TheSensorsLogIsThoseOfItsFilesThatHoldSomething) {
  EXPECT_THAT(sensor_logs(host).error(), HasSubstr("has logged nothing at " + paths.readings()));
  machine.put(paths.older_readings(), line("A"));
  machine.put(paths.readings(), "");
  EXPECT_THAT(*sensor_logs(host), ElementsAre(paths.older_readings()));
  machine.put(paths.readings(), line("B"));
  EXPECT_THAT(*sensor_logs(host), ElementsAre(paths.older_readings(), paths.readings()));
}

TEST(RecentSessionsTest, ForgetsTheSessionThatWasSeenLongestAgo) {
  RecentSessions<int> sessions;
  sessions["busy"] = 1;
  sessions["idle"] = 2;
  for (std::size_t other = 0; other < max_sessions - 1; ++other) {
    ASSERT_EQ(sessions["busy"], 1);
    sessions[std::to_string(other)] = 3;
  }
  EXPECT_EQ(sessions["idle"], 0);
}

}  // namespace
}  // namespace ccsim::testing
