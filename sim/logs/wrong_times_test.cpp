#include "sim/logs/testing.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

struct WrongTimes : LogDesk {
  const std::int64_t now = to_epoch(machine.clock);

  /// Of each record, in seconds from now.
  [[nodiscard]] std::vector<std::int64_t> times_of(const Read& got) const {
    std::vector<std::int64_t> times;
    times.reserve(got.records.size());
    for (const Record& record : got.records) times.push_back(to_epoch(record.at) - now);
    return times;
  }
  std::string at(std::int64_t seconds, std::string_view session = "A") const {
    return line(session, now + seconds, five_hour(50));
  }
};

TEST_F(WrongTimes, RecordsThatOvertookEachOtherAreSorted) {
  const Read got = read(at(0, "A") + at(30, "C") + at(10, "B") + at(30, "D"));
  EXPECT_EQ(got.sessions(), "ABCD");
  EXPECT_THAT(got.assumptions, IsEmpty());
}

TEST_F(WrongTimes, ALogThatRunsBackwardInSmallStepsIsSaidTo) {
  EXPECT_THAT(read(at(90) + at(60) + at(30) + at(0)).assumptions,
              ElementsAre(HasSubstr("oldest first (/log:4)")));
}

TEST_F(WrongTimes, OneThatItsResetBeliesIsEstimated) {
  for (const std::int64_t error : {86'400, 365 * 86'400, -86'400}) {
    const Read got = read(at(0) + at(100 + error) + at(200) + at(300 + error));
    EXPECT_THAT(times_of(got), ElementsAre(0, 0, 200, 200));
    EXPECT_THAT(got.assumptions, ElementsAre(HasSubstr("are estimated (/log:2, and 1 more)")));
  }
}

TEST_F(WrongTimes, OneThatNoResetPlacesCostsItsRecord) {
  const Read got = read(at(0) + line("X", now + 86'400) + at(200) + line("X", now + 31'536'000));
  EXPECT_THAT(times_of(got), ElementsAre(0, 200));
  EXPECT_THAT(got.assumptions, ElementsAre(HasSubstr("are left out (/log:2, and 1 more)")));
}

TEST_F(WrongTimes, ThoseThatFitNoResetAreNamed) {
  const Read got = read(at(-36'000) + at(-35'000));
  EXPECT_THAT(times_of(got), ElementsAre(-36'000, -35'000));
  EXPECT_THAT(got.assumptions, ElementsAre(HasSubstr("clock and zone (/log:1, and 1 more)")));
}

TEST_F(WrongTimes, TheResetsShowTheZoneOfTimesWithNone) {
  const std::string log =
      "time,5h,5h reset\n2027-01-15 04:07,3,1800003600\n2027-01-15 07:00,91,1800003600\n";
  for (const Duration offset : {Duration{10h}, Duration{-8h}, Duration{5h + 30min}}) {
    machine.utc_offset = offset;
    const Read got = read(log);
    ASSERT_EQ(got.records.size(), 2U);
    EXPECT_EQ(got.records[1].at, machine.clock - 1h);
    EXPECT_THAT(got.assumptions, Contains(HasSubstr("moved until they do")));
  }
}

}  // namespace
}  // namespace ccsim::testing
