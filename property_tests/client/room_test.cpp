// Who gets the quota: the headroom, budgets, the release and the wind-down note.
#include <gmock/gmock.h>

#include "property_tests/client/rig.hpp"
#include "property_tests/client/tool_calls.hpp"

namespace ccsim::client {
namespace {

/// A piece of the wind-down note.
constexpr std::string_view wind_down = "write down what remains";

int notes_in(const Request& request) {
  int count = 0;
  for (const auto& input : request.conversation.inputs) count += occurrences(input, wind_down);
  return count;
}

int paid_requests(const Rig& rig) {
  watch_for_stray_requests();
  return rig.ledger().paid().count();
}

TEST(Headroom, HoldsAWorkflowAndAHeadlessRunButNotThePersonsAgent) {
  Rig rig{world_with(20), on_cue({{"Run the workflow.", {start_workflow({"Job A"})}},
                                  {"Delegate.", {start_agents({"Job B"})}}},
                                 {{"Job A", {}}, {"Job B", {shell("true")}}})};
  rig.user().ccguard({"config", "headroom", "19"});
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Run the workflow."));
  Headless& batch = rig.start("Run the batch.");
  ASSERT_TRUE(rig.comes_to_hold(2));

  terminal.submit("Delegate.");
  EXPECT_TRUE(rig.hears(result_of("Job B")));
  EXPECT_EQ(rig.ledger().of_agents().mentioning("Job A").count(), 0);
  EXPECT_EQ(rig.ledger().mentioning("Run the batch.").count(), 0);

  rig.user().ccguard({"snooze"});
  EXPECT_EQ(batch.exit_code(short_patience), 0);
  EXPECT_TRUE(rig.hears(result_of("Job A")));
}

void expect_the_person_to_pass_a_held_turn(Version client) {
  Scenario world = world_with(20);
  world.client.version = client;
  // The agent that is started in answer to a report is background, and so is its own report.
  Rig rig{world, on_cue({{"Delegate.", {start_agents({"Job A"})}},
                         {result_of("Job A"), {start_agents({"Job B"})}}},
                        {{"Job A", {long_tool("a")}},
                         {"Job B", {shell("until [ -e b-may-end ]; do sleep 0.2; done")}}})};
  rig.user().ccguard({"config", "headroom", "12"});
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Delegate."));
  rig.end_long_tools();
  ASSERT_TRUE(comes_true([&] { return terminal.count(last_words) == 2; }, short_patience));
  process::put_file(rig.user().project() / "b-may-end", "");
  ASSERT_TRUE(terminal.shows("Paused by ccguard", short_patience));
  const int before = paid_requests(rig);
  EXPECT_EQ(rig.ledger().mentioning(result_of("Job B")).count(), 0);

  ASSERT_TRUE(rig.is_answered(terminal, "One more thing."));
  EXPECT_EQ(paid_requests(rig), before + 1);
  EXPECT_EQ(rig.ledger().mentioning("One more thing.").count(), 1);
  EXPECT_TRUE(rig.comes_to_hold());
}

TEST(Headroom, LetsThePersonPassAHeldTurn) {
  expect_the_person_to_pass_a_held_turn(ClientPlan{}.version);
}

TEST(Headroom, LetsThePersonPassAHeldTurnOnTheOldestClient) {
  expect_the_person_to_pass_a_held_turn(oldest_client);
}

TEST(Budget, IsKeptByEachOfTwoSessions) {
  Rig rig{world_with(40), on_cue({{"Do the work.", again_and_again(shell("true"))},
                                  {"Run the batch.", again_and_again(shell("true"))}})};
  rig.user().ccguard({"config", "budget_five_hour", "3"});
  const Terminal& terminal = rig.open();
  // The first reading is no rise, so it is charged to nobody.
  ASSERT_EQ(rig.start("Hello.").exit_code(short_patience), 0);
  rig.start("Run the batch.");
  ASSERT_TRUE(rig.comes_to_hold());
  terminal.submit("Do the work.");
  ASSERT_TRUE(terminal.shows("its budget is 3", short_patience));
  EXPECT_EQ(rig.ledger().paid().mentioning("Run the batch.").count(), 3);
  EXPECT_EQ(rig.ledger().paid().mentioning("Do the work.").count(), 3);

  terminal.submit("/guard snooze +2");
  ASSERT_TRUE(terminal.shows("/guard resume", short_patience));
  terminal.submit("Go on.");
  ASSERT_TRUE(terminal.shows("has spent 5 points", short_patience));
  EXPECT_EQ(paid_requests(rig), 9);
}

TEST(Budget, SharesARiseByTheTokensOfEachSession) {
  Scenario world = world_with(40);
  world.account.five_hour.used = Percent::of(9.5);
  world.account.five_hour.cost = Percent::of(0.5);
  Message large = say(last_words);
  large.context_tokens = 50'000;
  Rig rig{world, on_cue({{"A large job.", {large}}})};
  for (const char* prompt : {"Hello.", "A large job.", "A small job."}) {
    ASSERT_EQ(rig.start(prompt).exit_code(short_patience), 0);
  }
  const auto spent_on = [&](const char* prompt) {
    const auto session = rig.ledger().mentioning(prompt).requests.at(0).session;
    const Json status = Json::parse(rig.user().ccguard({"status", "--json", "--session", session}));
    return status.at("windows").at("five_hour").at("spent").get<double>();
  };
  EXPECT_NEAR(spent_on("A large job."), 1, 0.1);
  EXPECT_NEAR(spent_on("A small job."), 0, 0.1);
}

TEST(Budget, OfABatchIsSharedByItsSessions) {
  Rig rig{world_with(40, Window::seven_day), [](const Conversation&) { return shell("true"); }};
  const auto start = [&] {
    rig.start(rig.user().claude({"-p", "Run the batch."},
                                {{"CC_GUARD_BATCH", "4:night"}, {"CC_GUARD_MODE", "wait"}}));
  };
  start();
  start();
  ASSERT_TRUE(rig.comes_to_hold(2));
  // The first reading is no rise, and each session may have had a request in flight.
  EXPECT_THAT(paid_requests(rig), testing::AllOf(testing::Ge(4), testing::Le(7)));
}

TEST(Release, SpendsTheReserveAndStopsShortOfTheWall) {
  Scenario world = world_with(0);
  world.account.five_hour.used = 92_pct;
  Rig rig{world, on_cue({{"Run the batch.", again_and_again(shell("true"))}})};
  rig.user().ccguard({"config", "release", "2h"});
  rig.start("Run the batch.");
  ASSERT_TRUE(comes_true([&] { return rig.holds() == 1; }, short_patience));
  EXPECT_EQ(paid_requests(rig), 5);
  EXPECT_EQ(rig.ledger().paid().requests.back().used, 97_pct);
}

void expect_one_note_in_each_loop(const ClientPlan& client) {
  Scenario world = world_with(30);
  world.client.version = client.version;
  world.client.mod = client.mod;
  const Lines work{shell("true"), shell("true"), shell("true")};
  Rig rig{world,
          on_cue({{"Do the work.", {work[0], {{agent_call("Job A", true)}}, work[1], work[2]}}},
                 {{"Job A", work}})};
  rig.user().ccguard({"config", "wind_down", "30"});
  const Terminal& terminal = rig.open(rig.user().claude({}, {{"CLAUDE_CODE_FORK_SUBAGENT", "0"}}));
  ASSERT_TRUE(rig.is_answered(terminal, "Hello."));
  // Without the mod, the status line brings the reading.
  ASSERT_TRUE(comes_true([&] { return rig.user().status()["windows"]["five_hour"]["used"] == 21; },
                         short_patience));
  ASSERT_TRUE(rig.is_answered(terminal, "Do the work."));
  EXPECT_EQ(notes_in(rig.ledger().paid().mentioning("Do the work.").requests.front()), 1);
  EXPECT_EQ(notes_in(rig.ledger().paid().requests.back()), 1);
  EXPECT_EQ(notes_in(rig.ledger().paid().of_agents().requests.back()), 1);
  if (client.mod && client.version != oldest_client) {
    EXPECT_EQ(notes_in(rig.ledger().paid().of_agents().requests.front()), 1);
  }
}

TEST(WindDown, ReachesTheVeryRequestAtWhichItIsDue) {
  Rig rig{world_with(3), on_cue({{"Do the work.", again_and_again(shell("true"))}})};
  rig.user().ccguard({"config", "wind_down", "1"});
  rig.start("Do the work.");
  ASSERT_TRUE(rig.comes_to_hold(1));
  std::vector<int> notes;
  for (const Request& request : rig.ledger().paid().requests) notes.push_back(notes_in(request));
  EXPECT_THAT(notes, testing::ElementsAre(0, 0, 1));
}

TEST(WindDown, ReachesEachLoopOnce) {
  expect_one_note_in_each_loop({});
}

TEST(WindDown, ReachesEachLoopOnceOnTheOldestClient) {
  expect_one_note_in_each_loop({.version = oldest_client});
}

TEST(WindDown, ReachesEachLoopOnceWithoutTheMod) {
  expect_one_note_in_each_loop({.mod = false});
}

}  // namespace
}  // namespace ccsim::client
