#include "sim/logs/testing.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

struct CsvReading : LogDesk {
  const std::string header = "ts,five_hour_pct,five_hour_resets_at\n";
};

TEST_F(CsvReading, ColumnsAreKnownByTheirWordsInAnyOrder) {
  machine.utc_offset = 2h;
  for (const char* log :
       {"Reset (5h);Used % (5-hour);Time stamp\n1800003600;37;1800000000",
        "utc_iso,5h_fraction,5h_resets_utc\r2027-01-15 08:00,0.37,2027-01-15 09:00\r",
        "Date\tTime\t5h\t5h reset\n15.01.2027\t10:00\t37 %\t15.01.2027 11:00",
        "ts,rate_limits.five_hour.used_percentage,rate_limits.five_hour.resets_at\n"
        "1800000000,37,1800003600"}) {
    const Read got = read(log);
    ASSERT_EQ(got.records.size(), 1U) << log << got.error;
    EXPECT_EQ(got.records[0].at, machine.clock) << log;
    EXPECT_EQ(got.five_hour(), (Reading{37_pct, reset})) << log;
  }
}

TEST_F(CsvReading, WhatRemainsIsNotTakenForWhatIsUsed) {
  const Read got = read("5h_remaining_pct," + header + "63,1800000000,37,1800003600");
  EXPECT_EQ(got.five_hour(), (Reading{37_pct, reset}));
  EXPECT_THAT(got.assumptions.back(), HasSubstr(R"((/log:1: "5h_remaining_pct"))"));
}

TEST_F(CsvReading, JoinedFilesEachHaveTheirOwnColumns) {
  const Read got = read("Weekly usage\n5h,,7d\n" + header + "1800000000,37,1800003600\n" +
                        "session_id,5h_reset,5h,ts\nB,1800003600,38,1800000001\n");
  EXPECT_EQ(got.sessions(), "B");
  EXPECT_EQ(got.records.size(), 2U);
  EXPECT_EQ(got.five_hour(), (Reading{38_pct, reset}));
}

TEST_F(CsvReading, EachSkippedRowIsNamedByItsLine) {
  const Read got = read(header + "\r\n1800000000,37,5,1800003600\r\n,,\nTotal,74,\n" +
                        "1800000000,\"37\n\",1800003600\n1800000001,3");
  EXPECT_EQ(got.records.size(), 1U);
  EXPECT_THAT(got.skips, ElementsAre("/log:3: skipped: a row of 4 cells under a header of 3",
                                     HasSubstr(R"(/log:5: skipped: the time "Total")"),
                                     HasSubstr("/log:8: skipped: a row of 2 cells")));
}

TEST_F(CsvReading, AnAmbiguousValueEndsTheReading) {
  EXPECT_THAT(read(header + "1800000000,37,1.8E+09").error, HasSubstr(R"(/log:2: "1.8E+09")"));
  EXPECT_THAT(read(header + "1800000000,0.95,1800003600").error, HasSubstr(R"(/log:2: "0.95")"));
}

}  // namespace
}  // namespace ccsim::testing
