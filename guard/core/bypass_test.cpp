#include "guard/core/bypass.hpp"

#include <gtest/gtest.h>

#include "guard/core/session_events.hpp"
#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

struct Bypassing : ::testing::Test {
  Session session;
  Asker asker = Asker::hook;

  /// Whether the event is bypassed, once it has been noted.
  bool send(Event event) {
    event.asker = asker;
    const Session before = session;
    note_event(session, event);
    EXPECT_TRUE(is_noteworthy(event) || session == before);
    return is_bypassed(session, event);
  }
  bool type(const std::string& id, bool bypass, bool joins = false) {
    return send({.point = Point::typed_prompt,
                 .prompt_id = id,
                 .asks_bypass = bypass,
                 .joins_turn = joins});
  }
  bool report(const std::string& id, const std::string& task, bool joins = false) {
    return send(
        {.point = Point::client_prompt, .prompt_id = id, .joins_turn = joins, .reported = {task}});
  }
  bool turn(const std::string& id = "") { return send({.point = Point::request, .prompt_id = id}); }
  void call(ToolKind tool, const std::string& id, const std::string& by = "") {
    send({.point = Point::before_tool,
          .agent_id = by.empty() ? "" : "agent",
          .started_by = by,
          .tool = tool,
          .call_id = id});
  }
  void start(const std::string& id, bool in_workflow = false) {
    send({.point = Point::agent_start, .agent_id = id, .in_workflow = in_workflow});
  }
  bool agent(const std::string& id) { return send({.point = Point::after_tool, .agent_id = id}); }
  bool agent_of(const std::string& call) {
    return send({.point = Point::request, .agent_id = "agent", .started_by = call});
  }
};

struct BypassingWithTheMod : Bypassing {
  BypassingWithTheMod() { asker = Asker::mod; }
  void end_turn() { send({.point = Point::turn_end}); }
};

TEST_F(Bypassing, CoversItsOwnTurnAndEndsWithTheNextPrompt) {
  EXPECT_FALSE(turn());
  EXPECT_TRUE(type("p", true));
  EXPECT_TRUE(turn("p"));
  EXPECT_FALSE(turn("q"));
  EXPECT_FALSE(type("q", false));
  EXPECT_FALSE(turn("p"));
  type("", true);
  EXPECT_TRUE(turn("any"));
  EXPECT_FALSE(report("", "old"));
  EXPECT_FALSE(turn());
}

TEST_F(Bypassing, OutlastsPromptsThatJoinItsTurn) {
  type("p", true);
  EXPECT_TRUE(report("p", "old"));
  EXPECT_FALSE(type("p", false));
  EXPECT_TRUE(turn("p"));
}

TEST_F(Bypassing, CoversTheAgentsThatStartInItsTurnUntilTheyReport) {
  start("old");
  type("p", true);
  start("new");
  start("new");
  EXPECT_FALSE(agent("old"));
  type("q", false);
  start("later");
  EXPECT_TRUE(agent("new"));
  EXPECT_FALSE(agent("later"));
  EXPECT_TRUE(report("r", "new"));
  EXPECT_TRUE(turn("r"));
  EXPECT_FALSE(agent("new"));
}

TEST_F(Bypassing, WhereNoStartIsHeardOfItCoversAnyAgentThatIsNotHeldAlready) {
  EXPECT_FALSE(agent("a"));
  type("p", true);
  EXPECT_TRUE(agent("a"));
  EXPECT_FALSE(send({.point = Point::after_tool, .agent_id = "b", .held_since = noon}));
}

TEST_F(Bypassing, CoversAWorkflowsAgentsOnlyIfItsTurnStartedOne) {
  type("p", true);
  start("older workflow's", true);
  call(ToolKind::starts_workflow, "call");
  type("q", false);
  start("ours", true);
  EXPECT_FALSE(agent("older workflow's"));
  EXPECT_TRUE(agent("ours"));
}

TEST_F(BypassingWithTheMod, ReachesNothingOlderAndNoSideRequest) {
  call(ToolKind::starts_workflow, "old");
  type("", true);
  EXPECT_FALSE(agent_of("old"));
  EXPECT_FALSE(agent("unheard of"));
  EXPECT_FALSE(send({.point = Point::side_request}));
  EXPECT_FALSE(send({.point = Point::script}));
  end_turn();
  EXPECT_FALSE(turn());
}

TEST_F(BypassingWithTheMod, IsHandedDownAndCoversEachReport) {
  type("", true);
  call(ToolKind::starts_agent, "one");
  call(ToolKind::starts_workflow, "two");
  call(ToolKind::starts_agent, "");
  end_turn();
  call(ToolKind::starts_agent, "nested", "one");
  call(ToolKind::starts_agent, "stranger's", "old");
  EXPECT_TRUE(agent_of("nested"));
  EXPECT_FALSE(agent_of("stranger's"));
  for (const char* task : {"one", "two"}) {
    EXPECT_TRUE(agent_of(task));
    report("", task);
    report("", "old");  // It goes out in the same request.
    EXPECT_TRUE(turn());
    end_turn();
    EXPECT_FALSE(agent_of(task));
  }
}

TEST_F(BypassingWithTheMod, AReportsTurnHandsNothingOn) {
  type("", true);
  call(ToolKind::starts_agent, "one");
  end_turn();
  report("", "one");
  call(ToolKind::starts_agent, "two");
  start("agent");
  EXPECT_FALSE(agent_of("two"));
  EXPECT_FALSE(agent("agent"));
}

TEST_F(BypassingWithTheMod, AReportDoesNotLiftATurnThatItJoins) {
  type("", true);
  call(ToolKind::starts_agent, "one");
  type("", false, true);
  EXPECT_TRUE(turn());
  type("", false);
  report("", "one", true);
  EXPECT_FALSE(turn());
}

TEST_F(BypassingWithTheMod, ACommandOverARunningTurnLiftsOnlyItself) {
  EXPECT_TRUE(send({.point = Point::command, .asks_bypass = true, .joins_turn = true}));
  EXPECT_FALSE(turn());
  EXPECT_TRUE(send({.point = Point::command, .asks_bypass = true}));
  EXPECT_TRUE(turn());
}

TEST_F(BypassingWithTheMod, TheHookDoesNotNoteAPromptAgain) {
  type("", true);
  asker = Asker::hook_beside_mod;
  type("q", false);
  EXPECT_TRUE(turn());
}

TEST_F(BypassingWithTheMod, KeepsTheLatestAgents) {
  type("", true);
  for (std::size_t i = 0; i <= max_bypassed_agents; ++i) {
    call(ToolKind::starts_agent, std::to_string(i));
  }
  EXPECT_FALSE(agent_of("0"));
  EXPECT_TRUE(agent_of("1"));
}

TEST(BypassOfACommand, EndsWithTheNextCommand) {
  Session session;
  note_event(session, {.point = Point::command, .asker = Asker::mod, .asks_bypass = true});
  note_event(session, {.point = Point::command, .asker = Asker::mod});
  EXPECT_FALSE(is_bypassed(session, {.point = Point::request, .asker = Asker::mod}));
}

TEST(BypassOfACommand, EndsWhenAReportBeginsATurn) {
  Session session;
  const Event step{.point = Point::request, .asker = Asker::mod};
  note_event(session, {.point = Point::command, .asker = Asker::mod, .asks_bypass = true});
  EXPECT_TRUE(is_bypassed(session, step));
  note_event(session, {.point = Point::client_prompt, .asker = Asker::mod, .reported = {"older"}});
  EXPECT_FALSE(is_bypassed(session, step));
}

}  // namespace
}  // namespace ccguard::testing
