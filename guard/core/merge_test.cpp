#include "guard/core/merge.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

struct Merge : ::testing::Test {
  Account account;
  Session a;
  Session b;
  Instant now = noon;

  static Report shown(Percent used, Duration api_time, Instant resets_at = one_pm) {
    Report report{.api_time = api_time, .session_age = 5h};
    report.readings[Window::five_hour] = Reading{used, resets_at};
    return report;
  }
  static Report response(Percent used, Instant requested_at) {
    Report report{.requested_at = requested_at};
    report.readings[Window::five_hour] = Reading{used, one_pm};
    return report;
  }
  bool send(Session& session, const Report& report) {
    now += 10s;
    return merge(account, session, report, now);
  }
  WindowState& state() { return account.windows[Window::five_hour]; }
  StoredReading stored() { return state().reading.value(); }
};

TEST_F(Merge, AFreshReadingReplacesUpwardAndDownward) {
  EXPECT_TRUE(send(a, shown(40_pct, 1s)));
  EXPECT_TRUE(send(a, shown(41_pct, 2s)));
  EXPECT_EQ(stored().used, 41_pct);
  EXPECT_TRUE(send(a, shown(39_pct, 3s)));
  EXPECT_EQ(stored(), (StoredReading{{39_pct, one_pm}, now, now}));
}

TEST_F(Merge, AFallOfOnePointIsNoiseButStillFresh) {
  send(a, shown(90_pct, 1s));
  EXPECT_FALSE(send(a, shown(89_pct, 2s)));
  EXPECT_EQ(stored(), (StoredReading{{90_pct, one_pm}, now, now}));
}

TEST_F(Merge, AFallOfOnePointIntoAnotherPeriodIsReal) {
  send(a, shown(90_pct, 1s));
  send(a, shown(89_pct, 2s, one_pm + 61s));
  EXPECT_EQ(stored().used, 89_pct);
}

TEST_F(Merge, AJitteringResetIsTheSamePeriod) {
  send(a, shown(90_pct, 1s));
  EXPECT_FALSE(send(a, shown(89_pct, 2s, one_pm - 60s)));
}

TEST_F(Merge, EitherAResponseOrAMovedValueMakesAReportFresh) {
  send(b, shown(20_pct, 1s));
  send(a, shown(60_pct, 1s));
  send(b, shown(20_pct, 2s));
  EXPECT_EQ(stored().used, 20_pct);
  send(a, shown(10_pct, 1s));
  EXPECT_EQ(stored().used, 10_pct);
}

TEST_F(Merge, AZeroedApiTimeIsNoResponse) {
  send(b, shown(20_pct, 9s));
  send(a, shown(60_pct, 1s));
  EXPECT_FALSE(send(b, shown(20_pct, 0s)));
  EXPECT_TRUE(b.had_response);
}

TEST_F(Merge, OneWindowMovingDoesNotMakeAnotherFresh) {
  auto idle = shown(20_pct, 1s);
  idle.readings[Window::seven_day] = Reading{5_pct, noon + 48h};
  send(b, idle);
  send(a, shown(60_pct, 1s));
  idle.readings[Window::seven_day]->used = 6_pct;
  EXPECT_TRUE(send(b, idle));
  EXPECT_EQ(stored().used, 60_pct);
}

TEST_F(Merge, ARepeatThatAgreesConfirmsButBringsNothingNew) {
  send(a, shown(40_pct, 1s));
  const Instant observed = now;
  EXPECT_FALSE(send(a, shown(40_pct, 1s)));
  EXPECT_EQ(stored(), (StoredReading{{40_pct, one_pm}, observed, now}));

  const Account before = account;
  merge(account, a, shown(40_pct, 1s), now + 999ms);
  EXPECT_EQ(account, before) << "not worth a write";
}

TEST_F(Merge, ARepeatThatDisagreesChangesNothing) {
  send(b, shown(71_pct, 1s));
  send(a, shown(98_pct, 1s));
  const Account before = account;
  send(b, shown(71_pct, 1s));
  EXPECT_EQ(account, before);
}

TEST_F(Merge, AGapInASessionsFieldsDoesNotMakeItsOldValueFresh) {
  send(b, shown(71_pct, 1s));
  send(a, shown(98_pct, 1s));
  send(b, Report{});
  EXPECT_FALSE(send(b, shown(71_pct, 1s)));
}

TEST_F(Merge, TheFirstReportOfAnOlderSessionMayOnlyRaise) {
  send(a, shown(50_pct, 1s));
  const auto first = [&](const Report& report) {
    Session unseen;
    return send(unseen, report);
  };
  auto ageless = shown(20_pct, 1s);
  ageless.session_age.reset();
  EXPECT_FALSE(first(ageless));
  EXPECT_FALSE(first(shown(20_pct, 1s)));
  EXPECT_FALSE(first(shown(99_pct, 1s, one_pm - 10min)));
  EXPECT_TRUE(first(shown(60_pct, 1s)));
  EXPECT_TRUE(first(shown(2_pct, 1s, one_pm + 4h)));
}

TEST_F(Merge, TheFirstReportOfAYoungerSessionMayLower) {
  send(a, shown(50_pct, 1s));
  auto young = shown(20_pct, 0s);
  young.session_age = 10s;
  EXPECT_TRUE(send(b, young));
  EXPECT_FALSE(b.had_response);
}

TEST_F(Merge, OnlyUnchangedReadingsWithNoResponseAreCarriedOverAClear) {
  send(a, shown(20_pct, 1s));
  const auto carried = [&](const Report& first) {
    Session cleared;
    carry_over(cleared, a, first);
    return cleared.last_shown[Window::five_hour].has_value();
  };
  EXPECT_TRUE(carried(shown(20_pct, 0s)));
  EXPECT_FALSE(carried(shown(21_pct, 0s)));
  EXPECT_FALSE(carried(shown(20_pct, 1s)));
}

TEST_F(Merge, AResumedSessionKeepsItsLoginAndWhatItShowedOfAMissingWindow) {
  send(a, shown(20_pct, 0s));
  a.account_id = 7;
  a.last_shown[Window::seven_day] = Reading{30_pct, one_pm};
  const Session before = a;
  carry_over(a, Session{}, shown(20_pct, 0s));
  EXPECT_EQ(a, before);
}

TEST_F(Merge, AResponseRequestedBeforeTheStoredReadingMayOnlyRaise) {
  send(a, response(50_pct, now));
  EXPECT_FALSE(send(b, response(45_pct, now - 1ms)));
  EXPECT_TRUE(send(b, response(51_pct, now - 1h)));
  EXPECT_TRUE(send(b, response(45_pct, now)));
  EXPECT_TRUE(b.had_response);
}

TEST_F(Merge, ALaggingStatusLineDoesNotUndoWhatTheModReported) {
  send(a, shown(40_pct, 1s));
  send(a, response(50_pct, now));
  EXPECT_FALSE(send(a, shown(47_pct, 2s)));
  EXPECT_TRUE(send(a, shown(52_pct, 3s)));
}

TEST_F(Merge, AClosedOrAbsurdPeriodLeavesTheStoredOneAlone) {
  send(a, shown(50_pct, 1s));
  EXPECT_FALSE(send(b, shown(99_pct, 2s, now + 10s)));
  EXPECT_FALSE(send(b, shown(99_pct, 3s, now + 25h)));
  EXPECT_TRUE(b.had_limits);
}

TEST_F(Merge, TheClientsVersionOutlastsAReportThatHasNone) {
  send(a, Report{.client_version = "2.1.358"});
  send(a, Report{});
  EXPECT_EQ(a.client_version, "2.1.358");
}

TEST_F(Merge, AReadingIsDroppedAtItsReset) {
  send(a, shown(50_pct, 1s));
  merge(account, a, Report{}, one_pm);
  EXPECT_FALSE(state().reading);
}

TEST_F(Merge, ReportsMendTheTimesAfterTheClockWentBack) {
  send(a, shown(50_pct, 1s));
  now -= 1h;
  send(a, shown(50_pct, 1s));
  EXPECT_EQ(stored(), (StoredReading{{50_pct, one_pm}, now, now}));
  now -= 1h;
  EXPECT_TRUE(send(b, response(20_pct, now)));
}

TEST_F(Merge, ASnoozeUntilTheResetEndsWithItsPeriod) {
  send(a, shown(95_pct, 1s));
  const Snooze timed{noon + 9h, "a"};
  state().snoozes = {{one_pm}, timed};
  send(a, shown(96_pct, 2s, one_pm + 1s));
  EXPECT_EQ(state().snoozes, (std::vector<Snooze>{{one_pm + 1s}, timed}));
  send(a, shown(96_pct, 3s, one_pm + 5h));
  EXPECT_EQ(state().snoozes, std::vector{timed}) << "one for a set time runs on";
}

TEST(InheritedApiTime, ShowsNoResponseBesideTheModUntilItRises) {
  for (const bool prompt_is_first : {true, false}) {
    Account account;
    Session fork;
    if (prompt_is_first) await_first_response(fork);
    merge(account, fork, {.api_time = 5s}, {});
    if (!prompt_is_first) await_first_response(fork);
    merge(account, fork, {.api_time = 5s}, {});
    EXPECT_FALSE(fork.had_response);
    merge(account, fork, {.api_time = 6s}, {});
    EXPECT_TRUE(fork.had_response);
  }
}

TEST(InheritedApiTime, IsNotSuspectedOfASessionThatHasShownMore) {
  for (Session session : {Session{.had_response = true, .had_limits = true},
                          Session{.had_response = true, .reports_responses = true}}) {
    await_first_response(session);
    EXPECT_TRUE(session.had_response);
  }
}

}  // namespace
}  // namespace ccguard::testing
