#include "sim/logs/value_reader.hpp"

#include "sim/logs/testing.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

struct Values : LogDesk {
  const Instant instant = from_epoch(1'800'000'000);
  Assumptions assumptions;
  ValueReader values{host, "log", assumptions};

  Values() { values.move_to(7, {}); }
};

TEST_F(Values, AnInstantHasManySpellings) {
  for (const char* text :
       {"1800000000", "1800000000000", "1800000000000000000", "1,800,000,000", "1.800.000.000,0",
        "1\u00A0800\u00A0000\u00A0000", "1.800000000E+09", "2027-01-15T08:00:00.0000004Z",
        "2027-01-15 13:30+05:30", "2027-01-15T03:00:00,0-0500", "2027/01/15 08:00:00 UTC"}) {
    EXPECT_EQ(values.time(text), instant) << text;
  }
  EXPECT_TRUE(values.status());
  EXPECT_THAT(assumptions.sentences(), IsEmpty());
}

TEST_F(Values, ATimeWithNoZoneIsLocal) {
  machine.utc_offset = 6h;
  for (const char* text : {"2027-01-15T14:00:00", "15.01.2027 14:00", "15 Jan 2027 14:00",
                           "15-Jan-2027 14:00", "1/15/2027 2:00:00 PM"}) {
    EXPECT_EQ(values.time(text), instant) << text;
  }
  EXPECT_THAT(assumptions.sentences(), ElementsAre(HasSubstr("another zone (log:7, and 4 more)")));
}

TEST_F(Values, WhatIsNoTimeIsNotGuessedAt) {
  for (const char* text : {"", "soon", "46402.33", "2027-01-15", "08:00:00", "2027-02-30 08:00",
                           "2027-01-15 25:00", "15.01.27 08:00", "2027-01-15 08:00 EST", "1e999"}) {
    EXPECT_EQ(values.time(text), std::nullopt) << text;
  }
}

TEST_F(Values, ADateIsAmbiguousUnlessAnEarlierOneShowedTheOrder) {
  ValueReader settled{host, "log", assumptions};
  settled.time("15/01/2027 08:00");
  EXPECT_EQ(settled.time("01/02/2027 08:00"), instant + std::chrono::days{17});
  EXPECT_TRUE(settled.status());

  values.time("01/02/2027 08:00");
  EXPECT_EQ(
      values.status().error(),
      R"(log:7: "01/02/2027 08:00" may have the day or the month first; write dates as YYYY-MM-DD)");
}

TEST_F(Values, AnEpochThatASpreadsheetRoundedIsRefused) {
  values.time("1,78E+09");
  ASSERT_FALSE(values.status());
  EXPECT_THAT(values.status().error(), HasSubstr(R"(log:7: "1,78E+09" is a time that a spread)"));
}

TEST_F(Values, AShareHasManySpellings) {
  for (const char* text : {"37.5", "37,5", "37.50%", "37,5\u202F%", "3.75E+01"}) {
    EXPECT_EQ(values.usage(text, Scale::presumably_percent), Percent::of(37.5)) << text;
  }
  EXPECT_EQ(values.usage("0,375", Scale::fraction), Percent::of(37.5));
  for (const char* text : {"-1", "NaN", "inf", "#N/A", "%", "1800000000"}) {
    EXPECT_EQ(values.usage(text, Scale::percent), std::nullopt) << text;
  }
}

TEST_F(Values, SmallSharesAreInDoubtUntilALargerOneComes) {
  values.usage("1.0", Scale::presumably_percent);
  values.usage("0.5%", Scale::presumably_percent);
  EXPECT_TRUE(values.final_status());
  values.usage(0.95, Scale::presumably_percent);
  ASSERT_FALSE(values.final_status());
  EXPECT_THAT(values.final_status().error(), HasSubstr("log:7: 0.95 may be a fraction or a perc"));
  values.usage(3, Scale::presumably_percent);
  EXPECT_TRUE(values.final_status());
}

}  // namespace
}  // namespace ccsim::testing
