#include "guard/wire/text.hpp"

#include <gtest/gtest.h>

namespace ccguard {
namespace {

TEST(Text, FormatsSpansByTheirTwoLargestUnits) {
  EXPECT_EQ(format_span(-1s), "0s");
  EXPECT_EQ(format_span(59s), "59s");
  EXPECT_EQ(format_span(59min + 59s), "59m");
  EXPECT_EQ(format_span(2h + 5min), "2h05m");
  EXPECT_EQ(format_span(76h), "3d4h");
}

TEST(Text, FormatsAMomentOnTheLocalClock) {
  EXPECT_EQ(format_moment(from_epoch(1'800'000'000), 0h), "Fri 15 Jan 08:00");
  EXPECT_EQ(format_moment(from_epoch(1'800'000'000), -9h - 30min), "Thu 14 Jan 22:30");
}

TEST(Text, ParsesSpansAsPeopleTypeThem) {
  EXPECT_EQ(parse_span("900"), 900s);
  EXPECT_EQ(parse_span(" 1h 30 min "), 90min);
  EXPECT_EQ(parse_span("1.5d2s"), 36h + 2s);
  for (const char* text : {"", "-5", "h", "1h30", "1e3", "5 weeks", "1..2", "99999999999d"}) {
    EXPECT_FALSE(parse_span(text)) << text;
  }
}

TEST(Text, ParsesTimestampsThatHaveAZone) {
  const Instant instant = from_epoch(1'800'000'000);
  EXPECT_EQ(parse_timestamp("2027-01-15T08:00:00Z"), instant);
  EXPECT_EQ(parse_timestamp("2027-01-15T08:00:00.250Z"), instant + 250ms);
  EXPECT_EQ(parse_timestamp("2027-01-15T13:30:00.250999+05:30"), instant + 250ms);
  EXPECT_EQ(parse_timestamp("2027-01-15T13:30:00+0530"), instant);
  EXPECT_EQ(parse_timestamp("2027-01-15 08:00:00+00:00"), instant);
  for (const char* text : {"soon", "", "2027-01-15T08:00:00", "2027-02-30T08:00:00Z",
                           "2027-01-15T08:00:00+00:00 or so"}) {
    EXPECT_FALSE(parse_timestamp(text)) << text;
  }
}

TEST(Text, CutsTheSecondsOutOfATimeOnlyIfTheyAreSound) {
  std::string time = "15:40:07.290000001+01:00";
  EXPECT_EQ(cut_seconds(time), 7290ms);
  EXPECT_EQ(time, "15:40+01:00");
  for (const char* text :
       {"15:40+01:00", "15:40", "15:40:", "15:40::7", "15:40:60", "15:40:1.2.3"}) {
    time = text;
    EXPECT_FALSE(cut_seconds(time)) << text;
    EXPECT_EQ(time, text);
    EXPECT_FALSE(parse_timestamp("2027-01-15T" + time + "Z")) << text;
  }
}

TEST(Text, ReadsAnOffsetOnlyIfItIsSound) {
  const auto offset_of = [](const std::string& zone) {
    std::string time = "2027-01-15T08:00" + zone;
    return cut_utc_offset(time);
  };
  for (const char* zone : {"-05:30", "-0530", "-5:30"}) EXPECT_EQ(offset_of(zone), -330min) << zone;
  EXPECT_EQ(offset_of("+02"), 2h);
  for (const char* zone : {"", "-", "-=23:++", "+24:00", "+01:60", "+01:0", "+01:00:00"}) {
    EXPECT_FALSE(offset_of(zone)) << zone;
    EXPECT_FALSE(parse_timestamp(std::string{"2027-01-15T08:00:00"} + zone)) << zone;
  }
}

TEST(Text, QuotesAWordForTheShell) {
  EXPECT_EQ(shell_quoted("it's $HOME"), R"('it'\''s $HOME')");
}

TEST(Text, MakesControlCharactersHarmless) {
  EXPECT_EQ(printable("a\x1b[2J\n\xC2\x9B"
                      "é£"),
            "a?[2J??é£");
}

}  // namespace
}  // namespace ccguard
