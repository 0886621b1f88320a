#include "guard/wire/json_framer.hpp"
#include "sim/logs/testing.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

struct LogReading : LogDesk {
  /// With the braces, quotes and escapes that could mislead a search for the next record.
  Json payload(std::string_view session) const {
    return {{"session_id", session},
            {"cwd", R"(C:\a "b" {c} [d)"},
            {"dirs", Json::array({{{"name", "x"}}})},
            {"rate_limits", five_hour(42)}};
  }
  std::string wrapped(std::string_view session) const {
    return to_text({{"ts", 1'800'000'000}, {"payload", payload(session)}});
  }
  std::string bare(std::string_view session) const { return to_text(payload(session)); }
  std::string indented(std::string_view session) const { return to_text(payload(session), 2); }

  static constexpr std::array shapes{&LogReading::wrapped, &LogReading::bare,
                                     &LogReading::indented};
};

TEST_F(LogReading, EveryShapeGivesTheSameReportHoweverItIsSeparated) {
  for (const auto shape : shapes) {
    for (const std::string gap : {"\n", "\r\n", "", "\n\n \t", "\n\xEF\xBB\xBF"}) {
      const Read got =
          read(fmt::format("{0}{1}{0}{2}", gap, (this->*shape)("A"), (this->*shape)("B")));
      ASSERT_EQ(got.sessions(), "AB");
      EXPECT_THAT(got.skips, IsEmpty());
      EXPECT_EQ(got.records[1].report.readings[Window::five_hour], (Reading{42_pct, reset}));
      EXPECT_EQ(got.records[1].at_estimated, shape != &LogReading::wrapped);
    }
  }
}

TEST_F(LogReading, ARecordTornAtAnyByteCostsItselfAlone) {
  for (const auto shape : shapes) {
    const auto text = [&](std::string_view session) { return (this->*shape)(session); };
    for (std::size_t size = 1; size < text("X").size(); ++size) {
      for (const auto& [after_tear, gap] : {std::pair{"\n", "\n"}, {"", "\n"}, {"", ""}}) {
        const auto log = fmt::format("{0}{1}{2}{3}{4}{1}{5}{1}{2}", text("A"), gap,
                                     text("X").substr(0, size), after_tear, text("B"), text("C"));
        const Read got = read(log);
        ASSERT_EQ(got.sessions(), "ABC") << log;
        ASSERT_EQ(got.skips.size(), 2U) << log;
      }
    }
  }
}

TEST_F(LogReading, TheTailOfARecordIsNoRecord) {
  for (const char* gap : {"\n", ""}) {
    const Read got = read(wrapped("X").substr(5) + gap + wrapped("A"));
    EXPECT_EQ(got.sessions(), "A");
    EXPECT_EQ(got.skips.size(), 1U);
  }
}

TEST_F(LogReading, EachSkipNamesItsLineAndCause) {
  const Read got = read(line("A") + "{\"ts\":1,\"pay\n" + "Error: no such file\n\n" + "[1, 2]\n" +
                        "{\n  \"name\": 1\n}\n" + "{\"session_id\":\"X\",}\n" +
                        R"({"ts":"noon","session_id":"X"})" + '\n' + line("B"));
  EXPECT_EQ(got.sessions(), "AB");
  EXPECT_THAT(got.skips, ElementsAre("/log:2: skipped: a record that breaks off",
                                     "/log:3: skipped: not a JSON object",
                                     "/log:5: skipped: not a JSON object",
                                     HasSubstr("/log:6: skipped: an object with no \"session_id\""),
                                     "/log:9: skipped: not valid JSON",
                                     HasSubstr("/log:10: skipped: the time \"noon\"")));
}

TEST_F(LogReading, RecordsAndLinesCarryOverManyReads) {
  std::string log;
  for (int count = 0; count < 3000; ++count) log += line("A");
  const Read got = read(log + line(std::string(200'000, 'B')) + "oops");
  EXPECT_EQ(got.records.size(), 3001U);
  EXPECT_THAT(got.skips, ElementsAre(HasSubstr("/log:3002:")));
}

TEST_F(LogReading, AFileWithNoReadingsSaysWhatWasExpected) {
  for (const char* bytes : {"", "\n", "a,b\n1,2\n", "{}"}) {
    EXPECT_THAT(read(bytes).error, HasSubstr("/log holds no readings; expected Claude Code's"));
  }
}

TEST_F(LogReading, Utf16CarriesACharacterOverTwoReads) {
  const std::u16string text =
      u"\uFEFF" + std::u16string(32'751, u' ') + u"{\"session_id\":\"\U0001F600\"}";
  ASSERT_EQ(text[32'767], 0xD83D);
  std::string little_endian;
  for (const char16_t unit : text) {
    little_endian += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  }
  EXPECT_EQ(read(little_endian).sessions(), "\U0001F600");
  EXPECT_THAT(read("\xFF\xFE\x01\xDC").error, HasSubstr("/log: it opens as UTF-16"));
}

TEST_F(LogReading, AnArrayThatBreaksOffKeepsItsWholeElements) {
  const Read got = read("[" + wrapped("A") + "," + wrapped("B") + "," + wrapped("C").substr(0, 40));
  EXPECT_EQ(got.sessions(), "AB");
  EXPECT_EQ(got.skips.size(), 1U);
}

TEST_F(LogReading, APrefixThatIsNoTimeCostsItsRecord) {
  const Read got =
      read("18000" + fmt::format("1800000000 {}\n1800000001: {}", bare("A"), bare("B")));
  EXPECT_EQ(got.sessions(), "B");
  EXPECT_THAT(got.skips, ElementsAre(HasSubstr(R"(/log:1: skipped: the time "180001800000000")")));
}

TEST_F(LogReading, NumbersMayBeText) {
  const Read got = read(R"({"cost": {"total_duration_ms": "2000", "total_api_duration_ms": "1000"},
    "rate_limits": {"five_hour": {"used_percentage": "0.5", "resets_at": "1800003600"}}})");
  EXPECT_EQ(got.five_hour(), (Reading{Percent::of(0.5), reset}));
  EXPECT_EQ(got.records[0].report.session_age, 2s);
  EXPECT_EQ(got.records[0].report.api_time, 1s);
}

TEST_F(LogReading, AnEventMayTellOfOneWindowOrOnlyOfTheWall) {
  const auto event = [&](Json info) {
    info.update({{"rateLimitType", "five_hour"}, {"resetsAt", to_epoch(reset)}});
    return read(to_text({{"rate_limit_info", info}})).five_hour();
  };
  EXPECT_EQ(event({{"utilization", 0.91}}), (Reading{91_pct, reset}));
  EXPECT_EQ(event({{"status", "rejected"}}), (Reading{100_pct, reset}));
  EXPECT_EQ(event({{"status", "allowed"}}), std::nullopt);
}

TEST_F(LogReading, WhatIsLeftOutOrAssumedIsSaid) {
  const Read got =
      read(R"({"five_hour": 91, "five_hour_resets_at": "1h", "observed_at": 1800000000})"
           "\n"
           R"({"five_hour": 92, "five_hour_resets_at": 1800003600, "ts": 1799990000})");
  EXPECT_EQ(got.five_hour(), (Reading{92_pct, reset}));
  EXPECT_THAT(got.assumptions,
              ElementsAre(HasSubstr("oldest first (/log:2)"), HasSubstr("no session"),
                          HasSubstr(R"((/log:1: five_hour has the reset time "1h"))")));
}

TEST_F(LogReading, ARecordPastTheLimitsIsRefused) {
  EXPECT_EQ(read(line("A") + "{\"a\":" + std::string(max_json_depth, '[')).error,
            "/log:2: refused: a record nested over 256 deep");
  EXPECT_EQ(read(R"({"a":")" + std::string(max_json_bytes, 'x')).error,
            "/log:1: refused: a record over 64 MiB");
}

TEST_F(LogReading, AFailedReadIsNotTakenForTheEnd) {
  int reads = 0;
  host.before_call = [&](Call call, Fd) {
    return call == Call::read && ++reads == 2 ? std::optional{std::errc::io_error} : std::nullopt;
  };
  EXPECT_THAT(read(line("A")).error, HasSubstr("cannot read /log"));
}

TEST_F(LogReading, AFileNameCannotDriveTheTerminal) {
  EXPECT_THAT(read_logs(host, {"/\x1B[2J"}).error, HasSubstr("cannot read /?[2J: No such file"));
}

}  // namespace
}  // namespace ccsim::testing
