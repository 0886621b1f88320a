#include "sim/logs/testing.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

using FieldsByWords = LogDesk;

TEST_F(FieldsByWords, AreFoundWhereverTheyAreWrapped) {
  for (
      const char* log : {
          R"({"captured_at": 1800000000, "session_pct": 37, "session_resets_at": 1800003600})",
          "captured_at,session_pct,session_resets_at\n1800000000,37,1800003600",
          R"({"fetchedAt": 1800000000, "fiveHour": {"utilization": 37, "resetsAt": 1800003600}})",
          R"({"t": 1800000000, "session": {"pct": 37, "reset": {"epoch": 1800003600}}})",
          R"({"date": "2027-01-15", "time": "08:00Z", "5h": 37, "resets": {"5h": 1800003600}})",
          R"({"time": "noon", "ts": 1800000000, "status": {"5h": 37, "5h reset": 1800003600}})",
          R"({"git": {"ts": 5}, "meta": {"logged_at": 1800000000}, "a": {"stdin": {"rate_limits":
               {"five_hour": {"limit": 100, "used_percentage": 37, "resets_at": 1800003600}}}}})",
          R"({"ts": 1800000000, "x": {"ts": 5, "context_window": {"used_percentage": 99},
               "five_hour": 37, "five_hour_resets_at": 1800003600}})",
          R"({"saved": 5, "x": {"log": [1, {"at": 1800000000, "5h": 37, "5h_reset": 1800003600}]}})",
      }) {
    const Read got = read(log);
    ASSERT_EQ(got.records.size(), 1U) << log << got.error;
    EXPECT_EQ(got.records[0].at, machine.clock) << log;
    EXPECT_EQ(got.five_hour(), (Reading{37_pct, reset})) << log;
  }
}

TEST_F(FieldsByWords, APayloadInAnyWrapperKeepsWhatTheSensorReads) {
  const Read got = read(R"({"session_id": "X", "in": {"session_id": "A", "version": "2.1.1",
    "cost": {"total_api_duration_ms": 1000}, "rate_limits": {"five_hour": {"used_percentage": 1}}}})");
  EXPECT_EQ(got.sessions(), "A");
  EXPECT_EQ(got.records[0].report.api_time, 1s);
  EXPECT_EQ(got.records[0].report.client_version, "2.1.1");
}

TEST_F(FieldsByWords, WhatIsLeftOutIsNamed) {
  EXPECT_THAT(read("time,ts,cost,,5h\nnoon,1800000000,3,,37").assumptions.back(),
              HasSubstr(R"((/log:1: "time", "cost"))"));
  const Read got = read(R"({"ts": 1800000000, "work": {"5h": 37, "seven_day_opus": {"pct": 90}},
    "home": {"5h": 80}})");
  EXPECT_EQ(got.five_hour().value().used, 37_pct);
  EXPECT_EQ(got.records[0].report.readings[Window::seven_day], std::nullopt);
  EXPECT_THAT(got.assumptions.back(), HasSubstr(R"((/log:1: "seven_day_opus", "home"))"));
}

TEST_F(FieldsByWords, ASessionBesideAWeekIsAUsageIfItIsANumber) {
  const Read got = read("ts,session,weekly\n1800000000,37%,20%");
  EXPECT_EQ(got.five_hour().value().used, 37_pct);
  EXPECT_THAT(got.assumptions, Contains(HasSubstr(R"(named only "session")")));
  EXPECT_EQ(read("ts,session,weekly\n1800000000,A,20").sessions(), "A");
  EXPECT_EQ(read("ts,session,5h,weekly\n1800000000,7,37,20").sessions(), "7");
}

TEST_F(FieldsByWords, AnOddValueElsewhereCostsNoRecord) {
  for (const std::string value : {"\"\xE9\"", R"("\ud83d")", "123456789012345678901234567890"}) {
    EXPECT_EQ(read(R"({"session_id": "A", "other": )" + value + "}\n").sessions(), "A") << value;
  }
}

TEST_F(FieldsByWords, TheLimitOfDepthHoldsForAWholeLineToo) {
  const auto nested = [&](std::size_t depth) {
    return read(line("A") + R"({"session_id": "B", "a": )" + std::string(depth - 1, '[') + "1" +
                std::string(depth - 1, ']') + "}\n");
  };
  EXPECT_EQ(nested(256).sessions(), "AB");
  EXPECT_EQ(nested(257).error, "/log:2: refused: a record nested over 256 deep");
}

}  // namespace
}  // namespace ccsim::testing
