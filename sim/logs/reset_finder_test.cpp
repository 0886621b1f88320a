#include "sim/logs/desktop_history.hpp"
#include "sim/logs/testing.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

struct MissingResets : LogDesk {
  /// The 5-hour resets of the rows "MINUTE,USAGE,SESSION", in minutes; -1 for none.
  std::vector<std::int64_t> resets_of(
      std::initializer_list<std::tuple<int, int, const char*>> rows) {
    std::string log = "ts,5h,session_id\n";
    for (const auto& [minute, used, session] : rows) {
      log += fmt::format("{},{},{}\n", to_epoch(machine.clock + minute * 1min), used, session);
    }
    const Read got = read(log);
    EXPECT_THAT(got.assumptions, Contains(HasSubstr("reset times are inferred")));
    std::vector<std::int64_t> resets;
    for (const Record& record : got.records) {
      const auto& reading = record.report.readings[Window::five_hour];
      EXPECT_EQ(record.resets_inferred, reading.has_value());
      resets.push_back(reading ? (reading->resets_at - machine.clock) / 1min : -1);
    }
    return resets;
  }
};

TEST_F(MissingResets, APeriodRunsFromItsFirstUsageToAFallOrItsFullLength) {
  EXPECT_THAT(resets_of({{0, 60, ""}, {30, 91, ""}, {40, 0, ""}, {100, 5, ""}, {900, 30, ""}}),
              ElementsAre(40, 40, -1, 400, 1200));
}

TEST_F(MissingResets, ASmallFallIsAResetOnlyAfterAGap) {
  EXPECT_THAT(resets_of({{0, 60, ""}, {5, 50, ""}, {200, 49, ""}, {280, 40, ""}}),
              ElementsAre(280, 280, 280, 580));
}

TEST_F(MissingResets, ALoggerThatLagsOpensNoPeriod) {
  EXPECT_THAT(resets_of({{0, 9, ""}, {295, 95, ""}, {300, 95, ""}, {305, 3, ""}}),
              ElementsAre(300, 300, 300, 605));
}

TEST_F(MissingResets, AnIdleSessionNeitherEndsAPeriodNorJoinsALaterOne) {
  EXPECT_THAT(resets_of({{0, 9, "A"}, {9, 95, "B"}, {10, 9, "A"}, {60, 3, "A"}, {61, 95, "B"}}),
              ElementsAre(60, 60, -1, 360, -1));
}

TEST_F(MissingResets, OneThatTheLogGivesServesItsWholePeriod) {
  const Read got = read("ts,5h,5h reset\n1800000000,5,\n1800000100,6,1800003600\n1800000200,7,");
  ASSERT_EQ(got.records.size(), 3U);
  for (const Record& record : got.records) {
    EXPECT_EQ(record.report.readings[Window::five_hour].value().resets_at, reset);
  }
}

TEST_F(MissingResets, AChangeOfAccountIsSaidAndIsNoReset) {
  const Read got = read("ts,org,5h\n1800000000,work,80\n1800000100,home,5");
  EXPECT_EQ(got.records.at(0).report.readings[Window::five_hour],
            (Reading{80_pct, machine.clock + 5h}));
  EXPECT_THAT(got.assumptions, Contains(HasSubstr("account changes within a log")));
}

TEST_F(MissingResets, DesktopsHistoryGivesTheOrganizationWithTheMostSamples) {
  const Read got = read(R"({"version": 2, "samples": [
    {"t": 1800000000000, "org": "home", "u": {"fh": 3, "sd": 70}},
    {"t": 1800000000000, "org": "work", "u": {"fh": 91, "sd": 20}},
    {"t": 1800003600000, "org": "work", "u": {"fh": 4, "sd": 21}}]})");
  ASSERT_EQ(got.records.size(), 2U) << got.error;
  EXPECT_EQ(got.records[0].at, machine.clock);
  EXPECT_EQ(got.records[0].report.readings,
            (Readings{{Reading{91_pct, reset}, Reading{20_pct, machine.clock + 168h}}}));
  EXPECT_THAT(got.assumptions, Contains(HasSubstr("(/log:1: 1 of 3 readings)")));
}

TEST_F(MissingResets, DesktopsHistoryIsFoundWhereItExists) {
  MemoryHost user{machine, {{"HOME", "/Users/ann"}, {"APPDATA", "/roaming"}}};
  EXPECT_THAT(desktop_histories(user), IsEmpty());
  const std::vector<std::string> files{
      "/Users/ann/Library/Application Support/Claude/plan-usage-history.json",
      "/roaming/Claude/plan-usage-history.json",
      "/Users/ann/.config/Claude/plan-usage-history.json"};
  for (const auto& file : files) machine.put(file, "{}");
  EXPECT_EQ(desktop_histories(user), files);
}

}  // namespace
}  // namespace ccsim::testing
