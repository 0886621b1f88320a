#include "guard/core/spending.hpp"

#include <gtest/gtest.h>

#include "guard/core/merge.hpp"
#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

constexpr Price cent = 10'000'000;

struct Sharing : ::testing::Test {
  Account account;
  Session a, b;
  Instant now = noon;
  Instant reset = one_pm;
  std::string batch;

  Sharing() { respond(a, 10_pct); }

  [[nodiscard]] Report report_of(Percent used) const {
    Report report{.batch = batch};
    report.readings[Window::five_hour] = report.readings[Window::seven_day] = {used, reset};
    return report;
  }

  /// As the mod tells of it.
  void respond(Session& session, Percent used, std::optional<Price> price = cent) {
    Report report = report_of(used);
    report.requested_at = now;
    report.price = price;
    merge(account, session, report, now += 1s);
  }

  void show(Session& session, Percent used, Duration api_time, std::optional<Price> total = {}) {
    Report report = report_of(used);
    report.api_time = api_time;
    report.session_age = 0s;
    report.total_price = total;
    merge(account, session, report, now += 1s);
  }

  [[nodiscard]] Percent spent(const Session& session) const {
    return spent_of(account.windows[Window::five_hour], session.shares[Window::five_hour]);
  }
  [[nodiscard]] Percent spent_by(std::string_view name) const {
    return spent_by_batch(account.windows[Window::seven_day], name);
  }
};

TEST(Price, GoesByTheKindOfTokenAndTheModel) {
  EXPECT_EQ(price_of({.input = 1'000'000}, "claude-haiku-4-5"), 100 * cent);
  EXPECT_EQ(price_of({.output = 1'000'000}, "claude-sonnet-4-6"), 1500 * cent);
  EXPECT_EQ(price_of({.cache_read = 1'000'000}, "claude-opus-4-6"), 50 * cent);
  EXPECT_EQ(price_of({.cache_creation = 1'000'000}, "a new model"), 625 * cent);
}

TEST_F(Sharing, ChargesNobodyForWhatWasUsedBeforeTheFirstReading) {
  EXPECT_EQ(spent(a), 0_pct);
  respond(a, 13_pct);
  EXPECT_EQ(spent(a), 3_pct);
}

TEST_F(Sharing, SharesARiseByPriceWhoeverBringsIt) {
  respond(a, 10_pct, 2 * cent);
  respond(a, 10_pct);
  respond(b, 14_pct);
  EXPECT_EQ(spent(a), 3_pct);
  EXPECT_EQ(spent(b), 1_pct);
}

TEST_F(Sharing, SettlesAnIdleSessionAtItsOwnRiseOrLongAfterAtTheUsualPrice) {
  respond(a, 10_pct);
  respond(b, 14_pct);
  for (Percent used = 15_pct; used <= 21_pct; used = used + 1_pct) respond(b, used);
  EXPECT_EQ(spent(a), 2_pct);
  respond(b, 22_pct);
  EXPECT_EQ(spent(a), 1_pct);
  EXPECT_EQ(spent(b), 10_pct);
}

TEST_F(Sharing, ChargesNoMoreAfterASilenceThanTheRequestExplains) {
  now += 6min;
  respond(a, 40_pct);
  EXPECT_EQ(spent(a), 5_pct) << "the price of a point is not known yet";
  now += 6min;
  respond(b, 80_pct, cent / 5);
  EXPECT_EQ(spent(b), 3_pct) << "twice what it seems to cost, and a point";
}

TEST_F(Sharing, BeginsAgainWithEachPeriodAtThePriceOfTheLast) {
  respond(a, 12_pct);
  reset += 5h;
  respond(a, 30_pct);
  EXPECT_EQ(spent(a), 2_pct);
}

TEST_F(Sharing, KeepsWhatWasSpentThroughForgetAndALateReportOfAnOldPeriod) {
  respond(a, 12_pct);
  respond(a, 14_pct);
  respond(a, 14_pct);
  account = {};
  respond(b, 14_pct);
  Report late = report_of(90_pct);
  late.readings[Window::five_hour]->resets_at -= 30min;
  late.requested_at = noon;
  merge(account, a, late, now);
  EXPECT_EQ(spent(a), 4_pct);
}

TEST_F(Sharing, GoesByTheClientsOwnEstimateWithoutTheMod) {
  Session c;
  show(b, 10_pct, 1s, 3 * cent);
  show(b, 10_pct, 1s, 3 * cent);
  show(c, 10_pct, 0s, 0);
  show(c, 14_pct, 1s, cent);
  EXPECT_EQ(spent(b), 3_pct);
  EXPECT_EQ(spent(c), 1_pct);
  show(b, 16_pct, 2s);
  EXPECT_EQ(spent(b), 5_pct);
}

TEST_F(Sharing, ChargesNoSessionForTheReadingThatItStartsWith) {
  show(b, 40_pct, 0s);
  EXPECT_EQ(spent(b), 0_pct);
}

TEST_F(Sharing, CountsAResponseOnceThoughSeveralTellOfIt) {
  respond(a, 10_pct, usual_price);
  respond(a, 10_pct, std::nullopt);
  show(a, 10_pct, 5s, 100 * cent);
  respond(b, 12_pct, std::nullopt);
  EXPECT_EQ(spent(a), 1_pct);
  respond(a, 15_pct, std::nullopt);
  EXPECT_EQ(spent(a), 4_pct) << "a rise that nobody has paid for, as of a compaction";
}

TEST_F(Sharing, LeavesAFirstResponsesPriceToTheModIfThatRuns) {
  await_first_response(b);
  respond(a, 10_pct);
  respond(b, 12_pct, std::nullopt);
  EXPECT_EQ(spent(a), 2_pct);
  EXPECT_EQ(account.windows[Window::five_hour].tally.largest_rise, 2_pct);
}

TEST_F(Sharing, AddsUpTheSessionsOfABatch) {
  Session c;
  respond(c, 10_pct);
  batch = "night";
  respond(a, 10_pct);
  respond(b, 13_pct);
  EXPECT_EQ(spent_by("night"), 2_pct);
  EXPECT_EQ(spent_by("day"), 0_pct);
  for (std::size_t each = 1; each <= max_batches; ++each) {
    EXPECT_EQ(spent_by("night"), 2_pct);
    batch = std::to_string(each);
    respond(a, 13_pct);
  }
  EXPECT_EQ(spent_by("night"), 0_pct);
}

TEST_F(Sharing, RemembersTheLargestRiseOfOneResponseAndLetsItFade) {
  const Percent& largest = account.windows[Window::five_hour].tally.largest_rise;
  respond(a, 13_pct);
  show(b, 30_pct, 1s);
  EXPECT_EQ(largest, 3_pct);
  respond(a, 31_pct);
  EXPECT_EQ(largest, Percent::of(2.75));
}

}  // namespace
}  // namespace ccguard::testing
