#include "sim/audit/auditor.hpp"

#include <gtest/gtest.h>

namespace ccsim {
namespace {

constexpr Instant start = ccguard::from_epoch(1'800'000'000);
constexpr Chain first{0};
constexpr Chain second{1};
constexpr std::nullopt_t no_excuse = std::nullopt;

Readings five_hours(Percent used, Duration resets_in = 1h) {
  return {{Reading{used, start + resets_in}}};
}

/// Two sessions at the default threshold of 90, with 2 s of slack.
struct Audit : ::testing::Test {
  Scenario scenario{.account = {.slowest = 5s},
                    .sessions = {{.turns = {{.steps = {{}}}, {}}}, {.turns = {{}}}}};
  Auditor auditor{scenario, 2s};
  std::uint64_t serial = 0;

  Arrival response(Duration at, Chain chain, Percent used) {
    return {start + at, chain, ++serial, start + at - 1s, five_hours(used)};
  }
  void arrive(Duration at, Chain chain, Percent used) {
    auditor.on_arrival(response(at, chain, used));
  }
  std::optional<Excuse> ask(Duration at, Chain chain) {
    return auditor.on_request({start + at, chain, five_hours(95_pct)});
  }
  void happen(Duration at, Incident incident) {
    auditor.on_incident(incident, start + at, start + at + 1s);
  }
  std::optional<Invariant> broken() const {
    return auditor.violation() ? std::optional{auditor.violation()->invariant} : std::nullopt;
  }
};

TEST_F(Audit, ARequestUnderTheThresholdNeedsNoExcuse) {
  EXPECT_EQ(auditor.on_request({start, first, five_hours(89_pct)}), no_excuse);
  EXPECT_FALSE(broken());
}

TEST_F(Audit, AChainsOwnResponseBindsItAtOnceAndOthersAfterTheSlack) {
  arrive(10s, first, 90_pct);
  EXPECT_EQ(ask(11s, second), Excuse::in_flight);
  EXPECT_FALSE(broken());
  EXPECT_EQ(ask(11s, first), no_excuse);
  EXPECT_EQ(ask(12s, second), no_excuse);
  EXPECT_EQ(broken(), Invariant::bounded_overshoot);
  EXPECT_EQ(auditor.excuses(), ExcuseCounts{1});
}

TEST_F(Audit, TellsAMissingReadingFromOneOnItsWayAndFromAnOldOne) {
  EXPECT_EQ(ask(0s, first), Excuse::missing_reading);
  EXPECT_EQ(ask(1s, second), Excuse::in_flight);
  arrive(5s, first, 89_pct);
  EXPECT_EQ(ask(1min, first), Excuse::stale_reading);
  arrive(61s, first, 95_pct);
  EXPECT_EQ(ask(16min, first), Excuse::stale_reading);
  EXPECT_FALSE(broken());
}

TEST_F(Audit, AnOldLowValueExcusesNothingUnlessItLooksNew) {
  Arrival old = response(10s, second, 50_pct);
  arrive(10s, first, 95_pct);
  auditor.on_arrival(old);
  EXPECT_EQ(ask(20s, first), no_excuse) << "its date gives it away";
  old.is_dated = false;
  old.clarity[Window::five_hour] = Clarity::repeat;
  auditor.on_arrival(old);
  EXPECT_EQ(ask(30s, first), no_excuse) << "it is an idle status line's";
  old.clarity = {};
  auditor.on_arrival(old);
  EXPECT_EQ(ask(40s, first), Excuse::stale_reading);
}

TEST_F(Audit, AFaultExcusesOnlyWhatItTouched) {
  Arrival struck = response(1s, first, 95_pct);
  struck.clarity[Window::five_hour] = Clarity::doubtful;
  auditor.on_arrival(struck);
  EXPECT_EQ(ask(10s, first), Excuse::missing_reading);
  arrive(11s, first, 96_pct);
  PaidRequest request{.at = start + 20s, .usage = five_hours(96_pct), .met_fault = true};
  EXPECT_EQ(auditor.on_request(request), Excuse::missing_reading);
  request.was_announced = false;
  EXPECT_EQ(auditor.on_request(request), Excuse::unhooked);
  EXPECT_EQ(ask(21s, first), no_excuse);
}

TEST_F(Audit, AWayOutLastsFromItsCommandUntilItIsClosed) {
  arrive(1s, first, 95_pct);
  happen(10s, {.act = Act::off});
  EXPECT_EQ(ask(10s, first), Excuse::off);
  happen(20s, {.act = Act::on});
  EXPECT_EQ(ask(22s, first), Excuse::off);
  EXPECT_EQ(ask(23s, first), no_excuse);
  happen(30s, {.act = Act::snooze, .length = 1min});
  EXPECT_EQ(ask(90s, first), Excuse::snoozed);
  EXPECT_EQ(ask(93s, first), no_excuse);
  happen(100s, {.act = Act::snooze});
  EXPECT_EQ(ask(10min, first), Excuse::snoozed);
  happen(11min, {.act = Act::resume});
  EXPECT_EQ(ask(12min, first), no_excuse);
  happen(13min, {.act = Act::forget});
  EXPECT_EQ(ask(14min, first), Excuse::missing_reading);
}

TEST_F(Audit, ASnoozeAheadOfTimeLiftsNothing) {
  arrive(1s, first, 89_pct);
  happen(10s, {.act = Act::snooze});
  arrive(20s, first, 95_pct);
  EXPECT_EQ(ask(30s, first), no_excuse);
}

TEST_F(Audit, GoesByTheThresholdOfTheMoment) {
  arrive(1s, first, 95_pct);
  happen(10s, {.act = Act::set_threshold, .percent = 99_pct});
  EXPECT_EQ(ask(10s, first), no_excuse);
  happen(20s, {.act = Act::set_threshold, .percent = 50_pct});
  EXPECT_EQ(ask(22s, first), Excuse::in_flight);
  EXPECT_FALSE(broken());
  ask(23s, first);
  EXPECT_TRUE(broken());
}

TEST_F(Audit, BesideASecondLoginOnlyItsOwnResponsePlacesASession) {
  scenario.sessions[1].credential = Credential::second_login;
  arrive(1s, first, 95_pct);
  auditor.on_arrival({start + 2s, second, ++serial, start + 1s, five_hours(5_pct, 2h)});
  EXPECT_EQ(ask(10s, first), Excuse::missing_reading);
  arrive(11s, first, 96_pct);
  EXPECT_EQ(ask(11s, first), no_excuse);
  auditor.on_clear(0);
  EXPECT_EQ(ask(20s, first), Excuse::missing_reading);
}

/// Each request costs a point, and is answered before the next.
struct Room : ::testing::Test {
  Scenario scenario{.sessions = {{}, {}}};
  std::optional<Auditor> auditor;
  Percent used;
  Instant now = start;
  std::uint64_t serial = 0;

  void begin(GuardPlan guard, Percent at) {
    scenario.guard = std::move(guard);
    auditor.emplace(scenario, 0s);
    used = at;
    spend(second);
  }
  std::optional<Excuse> send(Chain chain, bool in_background = false) {
    const PaidRequest request{.at = now += 1s,
                              .chain = chain,
                              .usage = five_hours(used),
                              .cost = {{1_pct}},
                              .in_background = in_background};
    used = used + 1_pct;
    return auditor->on_request(request);
  }
  std::optional<Excuse> spend(Chain chain, bool in_background = false) {
    const auto excuse = send(chain, in_background);
    auditor->on_arrival({.at = now,
                         .chain = chain,
                         .serial = ++serial,
                         .requested_at = now,
                         .readings = five_hours(used),
                         .priced = 1});
    return excuse;
  }
  void snooze(Incident command) { auditor->on_incident(command, now, now); }
  std::optional<Invariant> broken() {
    const auto violation = auditor->take_violation();
    return violation ? std::optional{violation->invariant} : std::nullopt;
  }
  std::optional<Invariant> keep_back(Intervention work = {}) {
    work.since = now;
    auditor->on_kept_back(work);
    return broken();
  }
};

TEST_F(Room, TheHeadroomIsThePersonsAlone) {
  begin({.headroom = 10_pct}, 79_pct);
  EXPECT_FALSE(keep_back({.may_be_background = true}));
  EXPECT_EQ(keep_back(), Invariant::headroom_kept);
  spend(first);
  EXPECT_FALSE(broken());
  spend(first, true);
  EXPECT_EQ(broken(), Invariant::headroom_kept);
}

TEST_F(Room, ABudgetHasAMarginOfAPointAndTheRequestsInFlight) {
  begin({.budgets = {{4_pct}}}, 10_pct);
  spend(first);
  EXPECT_EQ(keep_back(), Invariant::budget_kept);
  spend(first);
  EXPECT_FALSE(keep_back());
  for (int spent = 2; spent < 5; ++spent) EXPECT_EQ(spend(first), no_excuse);
  EXPECT_EQ(spend(first), Excuse::unforeseen);
  EXPECT_FALSE(broken());
  spend(first);
  EXPECT_EQ(broken(), Invariant::budget_kept);
  auditor->on_clear(0);
  spend(first);
  EXPECT_FALSE(broken());
}

TEST_F(Room, ASnoozeReachesItsSessionAndItsPoints) {
  begin({}, 89_pct);
  snooze({.percent = 2_pct, .session = 0});
  EXPECT_EQ(spend(first), Excuse::snoozed);
  spend(second);
  EXPECT_EQ(broken(), Invariant::snooze_scope);
  spend(first);
  EXPECT_EQ(broken(), Invariant::snooze_scope);
}

TEST_F(Room, ASnoozeOfTheHeadroomLeavesTheThreshold) {
  begin({.headroom = 1_pct}, 88_pct);
  snooze({});
  EXPECT_EQ(spend(first, true), Excuse::snoozed);
  spend(first, true);
  EXPECT_EQ(broken(), Invariant::snooze_scope);
}

TEST_F(Room, AReleaseSpendsTheReserveAndStopsShortOfTheWall) {
  begin({.release = 2h}, 94_pct);
  spend(first);
  EXPECT_EQ(keep_back(), Invariant::reserve_spent);
  EXPECT_FALSE(keep_back({.is_beside_others = true}));
  for (int agent = 1; agent <= 3; ++agent) send({0, agent});
  EXPECT_FALSE(broken());
  send({0, 4});
  EXPECT_EQ(broken(), Invariant::release_stops_short);
}

TEST_F(Room, EachLoopIsToldOnceAndOnlyNearAStop) {
  begin({.wind_down = 2_pct}, 86_pct);
  const auto tell = [&](Chain chain) {
    auditor->on_wind_down({now, chain});
    return broken();
  };
  EXPECT_EQ(tell(first), Invariant::timely_wind_down);
  spend(first);
  EXPECT_FALSE(tell(first));
  EXPECT_FALSE(tell({0, 1}));
  EXPECT_EQ(tell(first), Invariant::timely_wind_down);
}

TEST_F(Audit, WhoeverWaitsIsToldWhy) {
  auditor.on_wait({.was_told_why = true});
  EXPECT_FALSE(broken());
  auditor.on_wait({});
  EXPECT_EQ(broken(), Invariant::told_why);
}

TEST_F(Audit, APaidResponseIsCarriedOut) {
  auditor.on_dropped_tool("Bash");
  EXPECT_EQ(broken(), Invariant::paid_tools_run);
}

TEST_F(Audit, ComparesTheTurnsThatNothingElseCostAnyWork) {
  const Outcome unguarded{.turns = std::vector(3, TurnEnd::answered), .yields = {{2, 1}, {}, {}}};
  const auto differs = [&](auto change) {
    Outcome guarded = unguarded;
    guarded.yields[0].results = 0;
    change(guarded);
    Auditor fresh{scenario, 0s};
    fresh.on_end(guarded, unguarded);
    return fresh.violation().has_value();
  };
  EXPECT_TRUE(differs([](Outcome&) {}));
  EXPECT_FALSE(differs([](Outcome& run) { run.turns[0] = TurnEnd::stopped; }));
  EXPECT_FALSE(differs([](Outcome& run) { run.cut_short = {0}; }));
  EXPECT_FALSE(differs([](Outcome& run) { run.rejected = 1; }));
  EXPECT_TRUE(differs([](Outcome& run) {
    run.rejected = 1;
    run.cut_short = {2};
  }));
  // The result may be waiting in the conversation, but a command does not wait.
  EXPECT_FALSE(differs([](Outcome& run) { run.turns[1] = TurnEnd::stopped; }));
  EXPECT_TRUE(differs([](Outcome& run) {
    run.turns[1] = TurnEnd::stopped;
    run.yields[0].commands = 1;
  }));
}

}  // namespace
}  // namespace ccsim
