#include "guard/core/decision.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

Action action_at(const Event& event, const Settings& settings = {}, const Session& session = {}) {
  return decide(account_at(95_pct), session, settings, event, noon).action;
}

struct Row {
  Event event;
  Action attended, waiting, in_agent;
};

void expect_actions(Asker asker, std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    SCOPED_TRACE(&row - rows.begin());
    const auto varied = [&](auto change) {
      Event event = row.event;
      event.asker = asker;
      change(event);
      return event;
    };
    const Event plain = varied([](Event&) {});
    EXPECT_EQ(action_at(plain), row.attended);
    EXPECT_EQ(action_at(plain, {.mode = {Mode::wait}}), row.waiting);
    EXPECT_EQ(action_at(varied([](Event& e) { e.presence = Presence::headless; })), row.waiting);
    EXPECT_EQ(action_at(varied([](Event& e) { e.presence = Presence::detached; })), row.waiting);
    EXPECT_EQ(action_at(varied([](Event& e) { e.runs_by_itself = true; })), row.waiting);
    EXPECT_EQ(action_at(varied([](Event& e) { e.agent_id = "a"; })), row.in_agent);
    EXPECT_EQ(action_at(plain, {.mode = {Mode::observe}}), Action::pass);
    EXPECT_EQ(decide(account_at(89_pct), {}, {}, plain, noon).action, Action::pass);
  }
}

TEST(Decision, AHookGoesByWhoWouldBeHurt) {
  using enum Action;
  expect_actions(Asker::hook, {{{Point::typed_prompt}, stop, hold, pass},
                               {{Point::client_prompt}, hold, hold, pass},
                               {{Point::before_tool}, stop, hold, hold},
                               {{Point::after_tool}, pass, pass, hold},
                               {{Point::after_batch}, stop, hold, pass},
                               {{Point::manual_compaction}, stop, hold, pass},
                               {{Point::auto_compaction}, hold, hold, pass},
                               {{Point::script}, hold, hold, pass},
                               {{Point::agent_start}, pass, pass, pass},
                               {{Point::session_end}, pass, pass, pass},
                               {{Point::other}, pass, pass, pass}});
}

TEST(Decision, TheModKeepsBackRequestsAndNothingElse) {
  using enum Action;
  const auto tool = [](ToolKind kind) { return Event{.point = Point::before_tool, .tool = kind}; };
  expect_actions(Asker::mod, {{{Point::request}, stop, hold, hold},
                              {{Point::command}, stop, hold, hold},
                              {{Point::manual_compaction}, stop, hold, hold},
                              {{Point::auto_compaction}, hold, hold, stop},
                              {{Point::side_request}, stop, stop, stop},
                              {tool(ToolKind::plain), pass, pass, pass},
                              {tool(ToolKind::asks_model), stop, hold, hold},
                              {tool(ToolKind::starts_agent), stop, pass, pass},
                              {tool(ToolKind::starts_workflow), stop, pass, pass},
                              {{Point::typed_prompt}, pass, pass, pass},
                              {{Point::turn_end}, pass, pass, pass}});
}

TEST(Decision, BesideTheModAHookOnlyRefusesATypedPrompt) {
  using enum Action;
  expect_actions(Asker::hook_beside_mod, {{{Point::typed_prompt}, stop, pass, pass},
                                          {{Point::client_prompt}, pass, pass, pass},
                                          {{Point::before_tool}, pass, pass, pass},
                                          {{Point::after_batch}, pass, pass, pass},
                                          {{Point::auto_compaction}, pass, pass, pass}});
}

TEST(Decision, ObserveKeepsWhatItWouldHaveDone) {
  const Settings observe{.mode = {Mode::observe}};
  const Event event{.point = Point::before_tool};
  EXPECT_EQ(decide(account_at(95_pct), {}, observe, event, noon).intended, Action::stop);
}

TEST(Decision, PassesAToolThatWindsWorkDownAndWorkThatIsBypassed) {
  EXPECT_EQ(action_at({.point = Point::before_tool, .tool = ToolKind::winds_down}), Action::pass);
  EXPECT_EQ(action_at({.point = Point::typed_prompt, .asks_bypass = true}), Action::pass);
}

TEST(Decision, WhatASessionHasReportedOutweighsItsVariables) {
  const Event plain{.point = Point::before_tool};
  const Event with_key{.point = Point::before_tool, .billed_elsewhere = true};
  EXPECT_EQ(action_at(with_key), Action::pass);
  EXPECT_EQ(action_at(with_key, {}, {.had_response = true, .had_limits = true}), Action::stop);
  EXPECT_EQ(action_at(plain, {}, {.had_response = true}), Action::pass);
}

TEST(Decision, EndsOnlyAHeadlessRunThatWouldBeHeldPastMaxHold) {
  Event event{.point = Point::before_tool, .agent_id = "a"};
  EXPECT_EQ(action_at(event, {.max_hold = {1s}}), Action::hold);
  event.presence = Presence::detached;
  EXPECT_EQ(action_at(event, {.max_hold = {1s}}), Action::hold);
  event.presence = Presence::headless;
  EXPECT_EQ(action_at(event, {.max_hold = {1h}}), Action::hold);
  EXPECT_EQ(action_at(event, {.max_hold = {1h - 1ms}}), Action::end_run);
  event.held_since = noon - 1s;
  EXPECT_EQ(action_at(event, {.max_hold = {1h}}), Action::end_run);
}

TEST(Decision, InModeWaitOnlyAMaxHoldThatTheUserSetCounts) {
  const Event event{.point = Point::request, .asker = Asker::mod, .presence = Presence::headless};
  EXPECT_EQ(action_at(event, {.max_hold = {1s}, .mode = {Mode::wait}}), Action::hold);
  EXPECT_EQ(action_at(event, {.max_hold = {1s, Origin::user}, .mode = {Mode::wait}}),
            Action::end_run);
}

TEST(Decision, ARunThatMustEndIsHeldWhileItHasWorkInHand) {
  const Event event{.point = Point::request,
                    .asker = Asker::mod,
                    .presence = Presence::headless,
                    .work_in_hand = true};
  const Decision decision = decide(account_at(95_pct), {}, {.max_hold = {1s}}, event, noon);
  EXPECT_EQ(decision.action, Action::hold);
  EXPECT_TRUE(decision.ends_when_idle);
  EXPECT_FALSE(decide(account_at(95_pct), {}, {}, event, noon).ends_when_idle);
}

TEST(Decision, ARunThatMustEndRefusesASpendingToolAndGoesOnToTheOthers) {
  const Event event{.point = Point::before_tool,
                    .asker = Asker::mod,
                    .presence = Presence::headless,
                    .tool = ToolKind::asks_model};
  EXPECT_EQ(action_at(event, {.max_hold = {1s}}), Action::stop);
}

TEST(Decision, AHoldOutlastsAClockThatWentBack) {
  EXPECT_EQ(action_at({.point = Point::script, .held_since = noon + 30min}), Action::hold);
}

}  // namespace
}  // namespace ccguard::testing
