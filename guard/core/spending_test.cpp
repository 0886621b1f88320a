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

TEST_F(Sharing, ChargesASlowSessionForTheRisesThatAQuickOneShowsFirst) {
  for (Percent used = 15_pct; used <= 30_pct; used = used + 5_pct) {
    respond(b, used, cent / 99);
    respond(a, used);
  }
  EXPECT_EQ(spent(a), Percent::of(19.8));
  EXPECT_EQ(spent(b), 5_pct) << "but for the first time, when nothing shows whose the rise is";
}

TEST_F(Sharing, LowersNoSessionsCountBelowWhatItHadAtItsLastResponse) {
  respond(a, 13_pct);
  respond(b, 13_pct);
  EXPECT_EQ(spent(a), 3_pct);
  EXPECT_EQ(spent(b), Percent::of(1.5));
}

TEST_F(Sharing, SettlesAnIdleSessionAtItsOwnRoundOrLongAfterAtTheUsualPrice) {
  Percent used = 10_pct;
  const auto fill_round = [&](int responses, Percent rise) {
    while (--responses > 0) respond(b, used);
    respond(b, used = used + rise);
  };
  respond(a, used, 41 * cent);
  fill_round(responses_a_round - 1, 4_pct);
  for (int round = 0; round < 6; ++round) fill_round(responses_a_round, 1_pct);
  EXPECT_EQ(spent(a), Percent::of(2.05)) << "a point cost 20 cents in that round";
  fill_round(responses_a_round, 1_pct);
  fill_round(responses_a_round, 1_pct);
  EXPECT_EQ(spent(a), Percent::of(1.02)) << "and 40 in all that are remembered";
  EXPECT_EQ(spent(b), Percent::of(9.95));
}

TEST_F(Sharing, ChargesNoMoreAfterASilenceThanTheRequestExplains) {
  now += 6min;
  respond(a, 40_pct);
  EXPECT_EQ(spent(a), 5_pct) << "the price of a point is not known yet";
  now += 6min;
  respond(b, 80_pct, cent / 5);
  EXPECT_EQ(spent(a) + spent(b), 5_pct + 3_pct) << "twice what it seems to cost, and a point";
  now += 6min;
  Session c;
  show(c, 95_pct, 0s);
  EXPECT_EQ(spent(a) + spent(b), 8_pct) << "and nothing where there is no response";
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

TEST_F(Sharing, SettlesARoundThatForgetHasLostAtThePriceOfLaterOnes) {
  respond(a, 10_pct);
  a.shares[Window::five_hour].round += 5;
  respond(b, 14_pct);
  EXPECT_EQ(spent(a), 2_pct);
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
  EXPECT_EQ(spent(b), 5_pct) << "with no estimate, a response has the mean price";
}

TEST_F(Sharing, WithNoPricesAtAllEachSessionPaysForTheRisesThatItShows) {
  Session c;
  show(b, 22_pct, 1s);
  show(c, 23_pct, 1s);
  show(b, 29_pct, 2s);
  EXPECT_EQ(spent(b), 18_pct);
  EXPECT_EQ(spent(c), 1_pct);
}

TEST_F(Sharing, ChargesNoSessionForTheReadingThatItStartsWith) {
  show(b, 40_pct, 0s);
  EXPECT_EQ(spent(b), 0_pct);
}

TEST_F(Sharing, CountsARiseThatANewSessionShowsFirst) {
  show(b, 12_pct, 0s);
  respond(a, 12_pct);
  EXPECT_EQ(spent(a), 2_pct);
}

TEST_F(Sharing, CountsNoPointTwiceAfterAStatusLineHasShownAnOldResponse) {
  show(b, 40_pct, 1s, cent);
  show(b, 25_pct, 2s, 2 * cent);
  show(b, 32_pct, 3s, 3 * cent);
  show(b, 41_pct, 4s, 4 * cent);
  EXPECT_EQ(spent(b), 31_pct);
}

TEST_F(Sharing, GoesOnCountingAfterARealDrop) {
  respond(a, 0_pct);
  respond(a, 2_pct);
  EXPECT_EQ(spent(a), 2_pct);
  respond(a, 90_pct, std::nullopt);
  const Percent risen = account.windows[Window::five_hour].tally.round.rise;
  for (const int used : {1, 2, 15}) show(b, Percent::of(used), used * 1s, used * cent);
  EXPECT_EQ(account.windows[Window::five_hour].tally.round.rise, risen + 3_pct);
}

TEST_F(Sharing, CountsAResponseOnceThoughSeveralTellOfIt) {
  respond(a, 10_pct);
  respond(a, 10_pct, std::nullopt);
  show(a, 10_pct, 5s, 100 * cent);
  respond(b, 12_pct, std::nullopt);
  EXPECT_EQ(spent(a), 1_pct);
  respond(a, 13_pct, std::nullopt);
  EXPECT_EQ(spent(a), 2_pct) << "a rise that nobody has paid for, as of a tool's request";
}

TEST_F(Sharing, LeavesAFirstResponsesPriceToTheModIfThatRuns) {
  await_first_response(b);
  respond(a, 10_pct);
  respond(b, 12_pct, std::nullopt);
  EXPECT_EQ(spent(a), 2_pct);
  EXPECT_EQ(account.windows[Window::five_hour].tally.largest_rise, 2_pct);
}

TEST_F(Sharing, GuessesNoPriceForAToolsRequestBeforeItKnowsAnother) {
  respond(a, 11_pct, std::nullopt);
  respond(b, 12_pct, cent / 100);
  EXPECT_EQ(spent(b), 2_pct);
}

TEST_F(Sharing, GuessesAPriceFromThoseThatItKnows) {
  Tally tally;
  EXPECT_EQ(guessed_price(tally), 5 * cent);
  tally.point_prices = {responses_a_round * cent};
  EXPECT_EQ(guessed_price(tally), cent + 1);
  tally.round = {.responses = 2, .price = 6};
  EXPECT_EQ(guessed_price(tally), 3);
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
