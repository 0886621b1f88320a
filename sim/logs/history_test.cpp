#include "sim/logs/recent_sessions.hpp"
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

TEST_F(History, AFolderGivesItsLogsOnceAndNamesWhatItLeavesOut) {
  machine.put("/logs/b.jsonl", line("A", 10) + line("C", 30));
  machine.put("/logs/2027/a.LOG.1", line("B", 20));
  for (const char* other : {"README.txt", "notes.md", ".b.jsonl"}) {
    machine.put(fmt::format("/logs/{}", other), line("X"));
  }
  machine.put("/logs/package.json", "{}");
  const Read got = read_logs(host, {"/logs", "/logs/b.jsonl"});
  EXPECT_EQ(got.sessions(), "ABC");
  EXPECT_THAT(got.skips, IsEmpty());
  EXPECT_THAT(got.assumptions, ElementsAre(HasSubstr("no usable limits"),
                                           HasSubstr("(/logs/README.txt, and 2 more)")));

  machine.put("/docs/README.md", line("X"));
  EXPECT_THAT(read_logs(host, {"/docs"}).error, HasSubstr("/docs holds no readings"));
}

TEST_F(History, OfTheGuardsOwnFolderOnlyTheReadingsAreRead) {
  fresh("A", five_hour(95));
  machine.put(paths.observed(), line("X"));
  machine.put(paths.config(), R"({"five_hour": 80})");
  const Read got = read_logs(host, {paths.folder()});
  EXPECT_EQ(got.sessions(), "A");
  EXPECT_THAT(got.assumptions, IsEmpty());
}

TEST_F(History, AFoldersLogsAreOpenOnlyInTheirTime) {
  for (int run = 0; run < 50; ++run) {
    reset += 5h;
    machine.put(fmt::format("/runs/{}.jsonl", run),
                R"({"session_id": "A"})" + to_text({{"rate_limits", five_hour(run)}}));
  }
  int open = 0;
  host.before_call = [&](Call call, Fd) {
    open += static_cast<int>(call == Call::open) - static_cast<int>(call == Call::close);
    return open > 2 ? std::optional{std::errc::too_many_files_open} : std::nullopt;
  };
  const Read got = read_logs(host, {"/runs"});
  EXPECT_EQ(got.records.size(), 100U) << got.error;
  EXPECT_TRUE(std::ranges::is_sorted(got.records, {}, &Record::at));
}

TEST_F(History, ProgressGrowsOverAllItsFiles) {
  for (const int file : {1, 2}) {
    std::string log;
    for (int count = 0; count < 2000; ++count) log += line("A", file * 10'000 + count);
    machine.put(fmt::format("/logs/{}.jsonl", file), log);
  }
  std::vector<double> shares;
  ASSERT_TRUE(read_history(
      host, std::array<std::string, 1>{"/logs"}, [](const Record&) {}, {}, {},
      [&](double share) { shares.push_back(share); }));
  ASSERT_EQ(shares.size(), 4U);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_LE(shares[1], 0.5);
  EXPECT_EQ(shares[3], 1);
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
