#include "guard/core/decision.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

Action action_at(const Event& event, const Settings& settings = {}, const Session& session = {}) {
  return decide(account_at(95_pct), session, settings, event, noon).action;
}

TEST(Decision, DependsOnWhoWouldBeHurt) {
  using enum Action;
  struct Row {
    Point point;
    Action attended, waiting, in_agent;
  };
  for (const Row& row : std::initializer_list<Row>{{Point::typed_prompt, stop, hold, pass},
                                                   {Point::client_prompt, hold, hold, pass},
                                                   {Point::before_tool, stop, hold, hold},
                                                   {Point::after_tool, pass, pass, hold},
                                                   {Point::after_batch, stop, hold, pass},
                                                   {Point::agent_spawn, hold, hold, hold},
                                                   {Point::manual_compaction, stop, hold, pass},
                                                   {Point::auto_compaction, hold, hold, pass},
                                                   {Point::script, hold, hold, pass},
                                                   {Point::session_end, pass, pass, pass},
                                                   {Point::other, pass, pass, pass}}) {
    SCOPED_TRACE(static_cast<int>(row.point));
    EXPECT_EQ(action_at({.point = row.point}), row.attended);
    EXPECT_EQ(action_at({.point = row.point}, {.mode = {Mode::wait}}), row.waiting);
    EXPECT_EQ(action_at({.point = row.point, .attended = false}), row.waiting);
    EXPECT_EQ(action_at({.point = row.point, .in_agent = true}), row.in_agent);
    EXPECT_EQ(action_at({.point = row.point}, {.mode = {Mode::observe}}), pass);
    EXPECT_EQ(decide(account_at(89_pct), {}, {}, {.point = row.point}, noon).action, pass);
  }
}

TEST(Decision, ObserveKeepsWhatItWouldHaveDone) {
  const Settings observe{.mode = {Mode::observe}};
  const Event event{.point = Point::before_tool};
  EXPECT_EQ(decide(account_at(95_pct), {}, observe, event, noon).intended, Action::stop);
}

TEST(Decision, PassesWhatSpendsNothingOfTheSubscription) {
  EXPECT_EQ(action_at({.point = Point::before_tool, .winds_down = true}), Action::pass);
  EXPECT_EQ(action_at({.point = Point::before_tool, .billed_elsewhere = true}), Action::pass);
  const Event event{.point = Point::before_tool};
  EXPECT_EQ(action_at(event, {}, {.had_response = true}), Action::pass);
  EXPECT_EQ(action_at(event, {}, {.had_response = true, .had_limits = true}), Action::stop);
}

TEST(Decision, EndsOnlyAnUnattendedRunThatWouldBeHeldPastMaxHold) {
  Event event{.point = Point::before_tool, .in_agent = true};
  EXPECT_EQ(action_at(event, {.max_hold = {1s}}), Action::hold);
  event.attended = false;
  EXPECT_EQ(action_at(event, {.max_hold = {1h}}), Action::hold);
  EXPECT_EQ(action_at(event, {.max_hold = {1h - 1ms}}), Action::end_run);
  event.held_since = noon - 1s;
  EXPECT_EQ(action_at(event, {.max_hold = {1h}}), Action::end_run);
}

TEST(Bypass, CoversTheEventsOfItsOwnTurn) {
  Session session;
  const Event prompt{.point = Point::typed_prompt, .prompt_id = "p", .asks_bypass = true};
  EXPECT_EQ(action_at(prompt), Action::pass);
  note_turn(session, prompt);
  note_turn(session, {.point = Point::before_tool});
  EXPECT_EQ(action_at({.point = Point::before_tool, .prompt_id = "p"}, {}, session), Action::pass);
  EXPECT_EQ(action_at({.point = Point::agent_spawn}, {}, session), Action::pass);
  EXPECT_EQ(action_at({.point = Point::before_tool, .prompt_id = "q"}, {}, session), Action::stop);
  EXPECT_EQ(action_at({.point = Point::before_tool, .prompt_id = "q"}, {}, {.bypassed_turn = ""}),
            Action::pass);
}

TEST(Bypass, OutlastsAReportThatJoinsItsTurn) {
  Session session{.bypassed_turn = "p"};
  Event report{.point = Point::client_prompt, .prompt_id = "p"};
  note_turn(session, report);
  EXPECT_EQ(action_at(report, {}, session), Action::pass);
  report.prompt_id = "q";
  note_turn(session, report);
  EXPECT_FALSE(session.bypassed_turn);
}

TEST(Bypass, EndsWithTheNextPromptAndOnlyAPersonCanAskForIt) {
  for (const Event& next : {Event{.point = Point::typed_prompt},
                            Event{.point = Point::client_prompt, .asks_bypass = true}}) {
    Session session{.bypassed_turn = "p"};
    note_turn(session, next);
    EXPECT_NE(action_at(next, {}, session), Action::pass);
    EXPECT_FALSE(session.bypassed_turn);
  }
}

}  // namespace
}  // namespace ccguard::testing
