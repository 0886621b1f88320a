#include "guard/core/logins.hpp"

#include <gtest/gtest.h>

#include "guard/core/blocks.hpp"
#include "guard/core/snooze.hpp"
#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

constexpr Instant monday = noon + 48h;
constexpr Instant friday = noon + 140h;

Readings plan(Percent used, Instant resets_at, std::optional<Instant> week = monday) {
  Readings readings{{Reading{used, resets_at}}};
  if (week) readings[Window::seven_day] = Reading{20_pct, *week};
  return readings;
}

Readings gateway(Percent used) {
  return {{std::nullopt, std::nullopt, Reading{used, friday}}};
}

struct Folder : ::testing::Test {
  Logins logins;
  Session a;
  Session b;
  Session c;
  Settings settings{.thresholds = {{{{90_pct}, {90_pct}, {90_pct}}}}};
  Instant now = noon;

  bool respond(Session& session, const Readings& readings, Duration in_flight = 1s) {
    now += 10s;
    return take_report(logins, session, {.readings = readings, .requested_at = now - in_flight},
                       now);
  }
  /// The status line of a session that has been idle for long.
  bool show(Session& session, const Readings& readings) {
    now += 10s;
    return take_report(logins, session, {.readings = readings, .api_time = 1s, .session_age = 9h},
                       now);
  }
  bool is_blocked(const Session& session) const {
    return find_breach(account_for(logins, session, settings, now, now), settings, now, now)
        .has_value();
  }
};

TEST_F(Folder, SessionsOfOneLoginShareItsReadings) {
  EXPECT_FALSE(is_blocked(a));
  EXPECT_FALSE(respond(c, {}));
  EXPECT_TRUE(respond(a, plan(50_pct, one_pm)));
  EXPECT_TRUE(respond(b, plan(95_pct, one_pm + 1s, std::nullopt)));
  EXPECT_FALSE(respond(b, plan(95_pct, one_pm)));
  EXPECT_EQ(logins.size(), 1);
  EXPECT_TRUE(is_blocked(a));
}

TEST_F(Folder, TwoLoginsAreEachJudgedByTheirOwnAndANewSessionByTheLatest) {
  respond(a, plan(95_pct, one_pm));
  respond(b, plan(9_pct, one_pm + 1h, friday));
  EXPECT_TRUE(is_blocked(a));
  EXPECT_FALSE(is_blocked(b));
  EXPECT_FALSE(is_blocked(c));
  respond(a, plan(95_pct, one_pm));
  EXPECT_FALSE(is_blocked(b));
  EXPECT_TRUE(is_blocked(c));
  show(b, plan(9_pct, one_pm + 1h, friday));
  EXPECT_TRUE(is_blocked(c)) << "a repeat is no response";
}

TEST_F(Folder, ALoginTakesNoUsageFromAnotherWhoseFiveHourResetItShares) {
  respond(a, plan(50_pct, one_pm));
  respond(a, plan(95_pct, one_pm));
  respond(b, plan(9_pct, one_pm, friday), 15s);
  EXPECT_FALSE(is_blocked(b));
}

TEST_F(Folder, OtherResetsLeaveAnIdleSessionInDoubtUntilItsNextResponse) {
  for (const Readings& other : {plan(9_pct, one_pm + 1h), plan(9_pct, one_pm + 1h, std::nullopt),
                                plan(9_pct, noon + 5h, friday)}) {
    logins = {};
    a = b = {};
    now = noon;
    respond(a, plan(95_pct, one_pm));
    respond(b, other);
    show(a, plan(95_pct, one_pm));
    EXPECT_FALSE(is_blocked(a));
    respond(a, plan(95_pct, one_pm), 1min);
    EXPECT_FALSE(is_blocked(a)) << "that request is older than the doubt";
    respond(a, plan(95_pct, one_pm));
    EXPECT_TRUE(is_blocked(a));
    EXPECT_FALSE(is_blocked(b));
  }
}

TEST_F(Folder,
       AStatusLinesResponseThatMayBeOlderThanTheDoubtCountsForItsSessionAloneAndNotForLong) {
  const auto after = [&](Duration api_time) {
    now += 10s;
    take_report(logins, a, {.readings = plan(95_pct, one_pm), .api_time = api_time}, now);
  };
  after(1s);
  show(c, plan(95_pct, one_pm));
  respond(b, plan(9_pct, one_pm + 1h));
  after(1min);
  EXPECT_TRUE(is_blocked(a));
  EXPECT_FALSE(is_blocked(c));
  now += 15min;
  after(1min);
  EXPECT_FALSE(is_blocked(a));
  after(2min);
  EXPECT_TRUE(is_blocked(c));
}

TEST_F(Folder, ASessionWhoseOwnResetsChangePutsTheOthersInDoubt) {
  respond(a, plan(95_pct, one_pm));
  respond(b, plan(95_pct, one_pm));
  begin_block(logins.front(), {}, settings, "b", now);
  respond(a, plan(9_pct, one_pm + 1h, friday));
  EXPECT_FALSE(is_blocked(b));
  end_lifted_blocks(logins, settings, "a", {}, now);
  EXPECT_FALSE(has_block(logins));
  respond(a, plan(95_pct, one_pm), 1min);
  EXPECT_FALSE(is_blocked(a)) << "a slow response from before does not take it back";
  respond(b, plan(9_pct, one_pm + 1h, friday));
  EXPECT_EQ(a.account_id, b.account_id);
}

TEST_F(Folder, ASessionThatGoesOverToTheOtherLoginPutsItsOldOneInDoubt) {
  respond(a, plan(95_pct, one_pm));
  respond(c, plan(95_pct, one_pm));
  respond(b, plan(9_pct, one_pm + 1h, friday));
  respond(a, plan(9_pct, one_pm + 1h, friday));
  EXPECT_FALSE(is_blocked(c));
}

TEST_F(Folder, InDoubtASessionIsKeptBackOnlyIfBothAccountsAreOver) {
  respond(a, plan(9_pct, one_pm));
  respond(b, plan(95_pct, one_pm + 1h));
  EXPECT_FALSE(is_blocked(a));
  logins = {};
  respond(a, plan(95_pct, one_pm));
  respond(b, plan(95_pct, one_pm + 1h));
  EXPECT_TRUE(is_blocked(a));
  respond(b, plan(95_pct, one_pm + 2h));
  EXPECT_FALSE(is_blocked(a)) << "its rival is in doubt too";
  logins.erase(logins.begin() + 1);
  EXPECT_FALSE(is_blocked(a)) << "or gone";
}

TEST_F(Folder, AnIdleSessionThatIsNewToUsChangesNothingForTheOthers) {
  respond(a, plan(95_pct, one_pm));
  EXPECT_FALSE(show(b, plan(9_pct, one_pm - 30min, friday)));
  EXPECT_TRUE(is_blocked(a));
  EXPECT_TRUE(is_blocked(c));
  EXPECT_FALSE(is_blocked(b));
}

TEST_F(Folder, AnOldResponseWithOtherResetsChangesNothing) {
  respond(a, plan(95_pct, one_pm));
  const Logins before = logins;
  EXPECT_FALSE(respond(a, plan(9_pct, one_pm - 30min), 1min));
  EXPECT_EQ(logins, before);
}

TEST_F(Folder, AMovedResetKeepsTheOtherWindowAndATimedSnooze) {
  respond(a, plan(95_pct, one_pm));
  Logins timed = logins;
  snooze(logins, settings, {}, now);
  respond(a, plan(95_pct, one_pm + 1h, std::nullopt));
  EXPECT_TRUE(logins.front().windows[Window::seven_day].reading);
  EXPECT_TRUE(is_blocked(a)) << "a snooze until the reset belongs to its period";

  logins = timed;
  snooze(logins, settings, {10min}, now);
  respond(a, plan(95_pct, one_pm + 1h, std::nullopt));
  EXPECT_FALSE(is_blocked(a));
}

TEST_F(Folder, ADoubtEndsWithThePeriodThatRaisedIt) {
  respond(a, plan(9_pct, one_pm));
  respond(b, plan(95_pct, one_pm + 1h));
  now = one_pm;
  respond(b, plan(95_pct, one_pm + 1h));
  EXPECT_EQ(logins.size(), 1);
  EXPECT_TRUE(is_blocked(a));
}

TEST_F(Folder, ASessionWhoseAccountIsGoneIsNotJudgedByAnotherPayers) {
  respond(a, plan(9_pct, one_pm));
  respond(b, plan(9_pct, one_pm + 1h));
  now = one_pm;
  respond(c, gateway(95_pct));
  EXPECT_FALSE(is_blocked(a));
}

TEST_F(Folder, AnEmptyAccountDoesNotHideAMovedReset) {
  logins = {{.id = 7}};
  b.account_id = 7;
  logins.insert(logins.begin(), account_at(95_pct));
  a.account_id = 0;
  respond(c, plan(9_pct, noon + 5h));
  EXPECT_FALSE(is_blocked(a));
}

TEST_F(Folder, ALoginKeepsItsAccountAcrossAReset) {
  respond(a, plan(9_pct, one_pm, std::nullopt));
  respond(b, plan(95_pct, one_pm + 1h, std::nullopt));
  respond(a, plan(9_pct, one_pm, std::nullopt));
  now = one_pm;
  respond(b, plan(95_pct, one_pm + 1h, std::nullopt));
  EXPECT_FALSE(is_blocked(a));
  respond(a, plan(1_pct, one_pm + 5h, std::nullopt));
  EXPECT_TRUE(is_blocked(b));
  EXPECT_EQ(logins.size(), 2);
}

TEST_F(Folder, ALoginThatRespondsFirstAfterTheWeeksEndDoesNotGetTheOthersSessions) {
  respond(a, plan(9_pct, one_pm));
  now = monday;
  respond(b, plan(95_pct, monday + 1h, friday));
  respond(c, plan(1_pct, monday + 5h, monday + 168h));
  respond(a, plan(1_pct, monday + 5h, monday + 168h), 25s);
  respond(b, plan(95_pct, monday + 1h, friday));
  EXPECT_EQ(a.account_id, c.account_id);
  EXPECT_FALSE(is_blocked(a));
  EXPECT_TRUE(is_blocked(b));
}

TEST_F(Folder, AnIdleSessionOfTheOnlyLoginIsJudgedByItsNextWeek) {
  respond(a, plan(9_pct, one_pm));
  now = monday;
  respond(b, plan(95_pct, monday + 5h, monday + 168h));
  EXPECT_TRUE(is_blocked(a));
}

TEST_F(Folder, AGatewayAndAPlanNeverMix) {
  respond(a, plan(95_pct, one_pm));
  respond(b, gateway(9_pct));
  EXPECT_TRUE(is_blocked(a));
  EXPECT_FALSE(is_blocked(b));
  respond(c, gateway(95_pct));
  respond(a, plan(9_pct, one_pm));
  EXPECT_FALSE(is_blocked(a));
  EXPECT_TRUE(is_blocked(b));

  respond(c, plan(9_pct, one_pm));
  respond(a, plan(9_pct, noon + 5h, friday));
  Session stranger;
  respond(stranger, plan(9_pct, noon + 4h, monday + 1h));
  EXPECT_TRUE(is_blocked(b)) << "no plan puts it in doubt";
}

TEST_F(Folder, AClosedPeriodPlacesNothing) {
  EXPECT_FALSE(respond(a, plan(95_pct, noon, std::nullopt)));
  EXPECT_TRUE(logins.empty());
}

TEST_F(Folder, AGatewayThatAlsoShowsAPlansWindowsIsOneLogin) {
  Readings all = plan(9_pct, one_pm);
  all[Window::spend_limit] = gateway(9_pct)[Window::spend_limit];
  respond(a, all);
  respond(b, gateway(95_pct));
  EXPECT_TRUE(is_blocked(a));
}

TEST_F(Folder, AnIdleSessionDoesNotBringBackWhatWasForgotten) {
  show(a, plan(95_pct, one_pm));
  a.account_id.reset();
  logins = {};
  respond(b, plan(9_pct, one_pm + 1h));
  show(a, plan(95_pct, one_pm));
  EXPECT_EQ(logins.size(), 1);
}

TEST_F(Folder, ANewSessionLeavesAloneALoginThatSurelyIsAnother) {
  respond(a, gateway(95_pct));
  respond(b, plan(95_pct, one_pm));
  respond(a, plan(9_pct, one_pm + 1h, friday));
  EXPECT_TRUE(is_blocked(b));
  EXPECT_FALSE(is_blocked(a));
}

TEST_F(Folder, AClockThatWentBackDoesNotKeepADoubtAlive) {
  show(a, plan(95_pct, one_pm));
  respond(b, plan(9_pct, one_pm + 1h));
  now -= 1min;
  take_report(logins, a, {.readings = plan(95_pct, one_pm), .api_time = 2s}, now);
  EXPECT_FALSE(find_account(logins, a.account_id)->doubt);
}

TEST_F(Folder, AReportWithNoTimesVouchesForNothing) {
  show(a, plan(95_pct, one_pm));
  respond(b, plan(9_pct, one_pm + 1h));
  take_report(logins, a, {.readings = plan(95_pct, one_pm)}, now);
  EXPECT_FALSE(is_blocked(a));
  show(c, plan(95_pct, one_pm));
  EXPECT_FALSE(is_blocked(c)) << "nor does the first report of an older session";
}

TEST_F(Folder, AnIdleRepeatLeavesALoginThatIsNotInDoubtAsItWas) {
  show(a, plan(95_pct, one_pm));
  EXPECT_FALSE(show(a, plan(95_pct, one_pm)));
  EXPECT_FALSE(a.vouched_at);
  EXPECT_TRUE(is_blocked(a));
}

TEST_F(Folder, WhereTheModRunsTheStatusLineVouchesForNothing) {
  show(a, plan(95_pct, one_pm));
  a.reports_responses = true;
  respond(b, plan(9_pct, one_pm + 1h));
  take_report(logins, a, {.readings = plan(95_pct, one_pm), .api_time = 2s}, now);
  EXPECT_FALSE(is_blocked(a));
}

TEST_F(Folder, ASessionThatShowsTheOtherLoginsMovedResetPutsBothInDoubt) {
  respond(a, plan(95_pct, one_pm));
  respond(c, plan(95_pct, one_pm));
  respond(b, plan(95_pct, one_pm + 1h, friday));
  respond(a, plan(9_pct, one_pm + 2h, friday));
  EXPECT_FALSE(is_blocked(b));
  EXPECT_FALSE(is_blocked(c));
}

TEST_F(Folder, KeepsTheLatestLogins) {
  std::vector<Session> sessions(20);
  for (int i = 0; Session& session : sessions) {
    respond(session, plan(9_pct, one_pm + i * 10min, monday + i * 1h));
    ++i;
  }
  EXPECT_EQ(logins.size(), max_logins);
  EXPECT_EQ(find_account(logins, sessions.back().account_id), logins.data());
  EXPECT_EQ(find_account(logins, sessions.front().account_id), nullptr);
}

TEST_F(Folder, AfterForgetASlowResponseOfAnotherLoginIsKept) {
  respond(a, plan(50_pct, one_pm));
  show(a, plan(50_pct, one_pm));
  logins.clear();
  respond(b, plan(9_pct, one_pm + 1h, friday));
  respond(a, plan(95_pct, one_pm), 30s);
  EXPECT_EQ(logins.size(), 2);
  EXPECT_NE(a.account_id, b.account_id);
  respond(a, plan(96_pct, one_pm));
  EXPECT_TRUE(is_blocked(a));
  EXPECT_FALSE(is_blocked(b));
}

}  // namespace
}  // namespace ccguard::testing
