#include "guard/core/release.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

struct Release : ::testing::Test {
  Account account = account_at(92_pct);
  Session session;
  Settings settings{.release = {1h}, .max_age = {24h}};
  Instant now = noon;

  void use(Percent used, Percent largest_rise = 1_pct) {
    store(account, Window::five_hour, used);
    account.windows[Window::five_hour].tally.largest_rise = largest_rise;
  }

  Decision ask(const Event& event = request_of()) {
    const Decision decision = decide(account, session, settings, event, now);
    note_pass(&account, session, event, decision, now);
    return decision;
  }

  int agents_let_out() {
    int count = 0;
    while (count < 100 && ask(request_of("a", std::to_string(count))).action == Action::pass) {
      ++count;
    }
    return count;
  }
};

TEST_F(Release, BeginsThatLongBeforeTheResetAndAHoldKnowsWhen) {
  settings.release.value = 20min;
  EXPECT_EQ(ask().breach.until, one_pm - 20min);
  now = one_pm - 20min;
  EXPECT_TRUE(ask().needs_record());
}

TEST_F(Release, StopsShortOfTheWallByWhatARequestCosts) {
  for (const auto& [largest_rise, last] :
       {std::pair{0_pct, 96_pct}, {1_pct, 96_pct}, {5_pct, 93_pct}}) {
    use(last, largest_rise);
    EXPECT_EQ(ask().action, Action::pass);
    use(last + 1_pct, largest_rise);
    EXPECT_EQ(ask().action, Action::stop);
    EXPECT_EQ(ask().breach.until, one_pm);
  }
}

TEST_F(Release, LowersNoThreshold) {
  settings.thresholds[Window::five_hour].value = 99_pct;
  use(98_pct);
  EXPECT_EQ(ask().action, Action::pass);
}

TEST_F(Release, LiftsNeitherTheOtherWindowNorASpendLimitNorABudget) {
  store(account, Window::seven_day, 90_pct, noon + 48h);
  EXPECT_EQ(ask().breach.window, Window::seven_day);
  account = account_at(92_pct);
  settings.thresholds[Window::spend_limit].value = 50_pct;
  store(account, Window::spend_limit, 50_pct);
  EXPECT_EQ(ask().breach.window, Window::spend_limit);
  account = account_at(92_pct);
  settings.budgets[Window::five_hour].value = 5_pct;
  session = having_spent(5_pct);
  EXPECT_EQ(ask().breach.limit.rule, Rule::budget);
}

TEST_F(Release, ShrinksTheHeadroomAsTheResetNears) {
  settings.headroom.value = 20_pct;
  use(86_pct);
  const Instant until = ask(scheduled_request()).breach.until;
  EXPECT_EQ(until, one_pm - 33min + 1ms) << "then 10 of the 20 points are left, under 97";
  now = until;
  EXPECT_EQ(ask(scheduled_request()).action, Action::pass);
}

TEST_F(Release, ALongOneLeavesEachFiveHourPeriodItsHeadroomAtFirst) {
  settings = {.headroom = {20_pct}, .release = {20h}};
  const Reading reading{0_pct, noon + 5h};
  EXPECT_EQ(released_headroom(Window::five_hour, settings, reading, noon), 20_pct);
  EXPECT_EQ(released_headroom(Window::seven_day, settings, reading, noon), 5_pct);
}

TEST_F(Release, LetsOutOnlyAsManyRequestsAsFitUnderTheCeiling) {
  use(90_pct);
  EXPECT_EQ(agents_let_out(), 4) << "each may cost 2, and the ceiling is 97";
  const Decision person = ask();
  EXPECT_EQ(person.action, Action::hold);
  EXPECT_TRUE(person.is_queued);
  EXPECT_EQ(ask(request_of("a", "0")).action, Action::pass) << "its last request must be over";
  EXPECT_EQ(ask({.point = Point::typed_prompt}).action, Action::pass);
}

TEST_F(Release, LetsOutOneAtATimeUntilItKnowsWhatARequestCosts) {
  EXPECT_EQ(agents_let_out(), 1);
}

TEST_F(Release, CountsRequestsUnderTheThresholdAndBypassedOnesButKeepsNoneOfThemBack) {
  use(89_pct);
  EXPECT_EQ(agents_let_out(), 100);
  EXPECT_EQ(account.admissions.size(), max_admissions);
  use(90_pct);
  EXPECT_TRUE(ask(request_of("b")).is_queued);
  session.bypass.turn = "";
  EXPECT_TRUE(ask(request_of("b")).is_admitted);
}

TEST_F(Release, MakesRoomAtAResponseOrWhenNoneCanComeAnyMore) {
  ask(request_of("a"));
  note_response(account, "b", now);
  note_response(account, "a", now - 1s);
  EXPECT_TRUE(ask(request_of("b")).is_queued);
  note_response(account, "a", now);
  EXPECT_FALSE(ask(request_of("b")).is_queued);
  EXPECT_TRUE(ask(request_of("a")).is_queued);
  now += 5min;
  EXPECT_FALSE(ask(request_of("a")).is_queued);
}

TEST_F(Release, TakesOneResponseForOneOfSeveralThatWentOutTogether) {
  use(90_pct);
  account.admissions = {{"a", "old", now - 1s}, {"b", "", now}, {"a", "x", now}, {"a", "y", now}};
  note_response(account, "a", now);
  EXPECT_EQ(requests_in_flight(account, request_of("a", "x"), now), 3);
  EXPECT_EQ(requests_in_flight(account, request_of("a", "y"), now), 3);
  EXPECT_EQ(requests_in_flight(account, request_of("a", "old"), now), 2);
}

TEST_F(Release, CountsTheRequestsOfCompactionsAndOfToolsToo) {
  const auto of_mod = [](Point point, ToolKind tool = ToolKind::plain) {
    return Event{.point = point, .asker = Asker::mod, .session_id = "b", .tool = tool};
  };
  Event compaction = of_mod(Point::auto_compaction);
  EXPECT_TRUE(ask(compaction).is_admitted);
  EXPECT_TRUE(ask().is_queued);
  account.admissions = {{"a", "", now}};
  for (const Event& event : {compaction, of_mod(Point::manual_compaction),
                             of_mod(Point::before_tool, ToolKind::asks_model)}) {
    EXPECT_EQ(ask(event).action, Action::hold);
  }
  EXPECT_EQ(ask(of_mod(Point::before_tool, ToolKind::starts_agent)).action, Action::pass);
  compaction.agent_id = "x";
  EXPECT_EQ(ask(compaction).action, Action::stop) << "an agent would stall if it waited there";
}

TEST_F(Release, CountsNothingWhileOffOrObservingOrWithNoStoredAccount) {
  note_pass(nullptr, session, request_of(), {.is_admitted = true}, now);
  settings.off.value = true;
  ask();
  settings.off.value = false;
  settings.mode.value = Mode::observe;
  ask();
  EXPECT_TRUE(account.admissions.empty());
}

}  // namespace
}  // namespace ccguard::testing
