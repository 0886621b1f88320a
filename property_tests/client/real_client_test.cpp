// What a scenario file cannot say.
#include <gmock/gmock.h>

#include <regex>

#include "property_tests/client/tool_calls.hpp"
#include "property_tests/client/trial.hpp"

namespace ccsim::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// One turn, whose last request takes the account to the threshold.
Scenario reaching_the_threshold(std::vector<Step> steps) {
  Scenario scenario{.guard = {.five_hour = 50_pct}, .client = {.route = Route::base_url}};
  scenario.account.five_hour.used = Percent::of(49 - static_cast<double>(steps.size()));
  scenario.sessions.push_back({.turns = {{.steps = std::move(steps)}}});
  return scenario;
}

bool shows(const Trial& trial, std::string_view text) {
  return comes_true([&] { return occurrences(trial.shown(), text) > 0; });
}

bool reaches(const Trial& trial, int requests) {
  return comes_true([&] { return trial.api().outcome().requests >= requests; });
}

TEST(RealClient, HoldsAScheduledPromptAndThenDeliversIt) {
  Trial trial{reaching_the_threshold({{.kind = StepKind::wakeup}})};
  ASSERT_THAT(trial.play().turns, ElementsAre(TurnEnd::answered));

  ASSERT_TRUE(shows(trial, "holding 1"));
  EXPECT_EQ(trial.api().outcome().requests, 2);

  trial.user().ccguard({"snooze"});
  ASSERT_TRUE(reaches(trial, 3));
  const auto inputs = parse_conversation(trial.api().bodies().at("main1_3")).inputs;
  EXPECT_THAT(inputs, testing::Contains(HasSubstr(wakeup_prompt)));

  // The scheduled prompt's origin must not stick to the next one.
  trial.user().ccguard({"resume"});
  trial.terminal().submit("One more thing.");
  EXPECT_TRUE(shows(trial, "Original prompt: One more thing."));
}

TEST(RealClient, RefusesManualCompaction) {
  Trial trial{reaching_the_threshold({{}, {}})};
  ASSERT_EQ(trial.play().requests, 3);

  trial.terminal().submit("/compact");
  ASSERT_TRUE(shows(trial, "the threshold is 50%"));
  watch_for_stray_requests();
  EXPECT_EQ(trial.api().outcome().requests, 3);

  trial.user().ccguard({"snooze"});
  trial.terminal().submit("/compact");
  EXPECT_TRUE(reaches(trial, 4));
}

constexpr const char* ceiling_variable = "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS";

/// `claude -p` waits only so long for background work. Here that is far less than the hold.
Outcome play_under_a_low_ceiling(Trial& trial) {
  return trial.play({}, {{ceiling_variable, "10000"}});
}

TEST(RealClient, KeepsHeldAgentsPastTheCeilingOfAHeadlessRun) {
  Trial trial{scenario_named("client-headless-agent")};
  const Outcome outcome = play_under_a_low_ceiling(trial);
  EXPECT_EQ(outcome.results, 1);
  EXPECT_THAT(outcome.exit_codes, ElementsAre(0));
}

TEST(RealClient, WouldDropHeldAgentsWithoutOurSetting) {
  Trial trial{scenario_named("client-headless-agent")};
  trial.user().edit_settings([](Json& settings) { settings.at("env").erase(ceiling_variable); });
  const Outcome outcome = play_under_a_low_ceiling(trial);
  EXPECT_EQ(outcome.results, 0);
  EXPECT_THAT(outcome.exit_codes, ElementsAre(0));
  EXPECT_THAT(trial.errors(), HasSubstr("Background tasks still running"));
}

/// Each request's body, with what the client makes up anew for each run blanked out.
std::map<std::string, std::string> comparable_bodies(const Trial& trial) {
  const std::regex made_up{
      R"(ccguard-\w{6}|[0-9a-f]{8}(-?[0-9a-f]{4}){2,}[0-9a-f]*|duration_ms>\d+)"};
  auto bodies = trial.api().bodies();
  for (auto& [id, body] : bodies) body = std::regex_replace(body, made_up, "#");
  return bodies;
}

void expect_no_byte_added(SessionKind kind) {
  Scenario scenario = scenario_named("client-under-threshold");
  scenario.sessions[0].kind = kind;
  Trial guarded{scenario};
  scenario.guard.installed = false;
  Trial bare{scenario};
  ASSERT_EQ(guarded.play().results, 1);
  ASSERT_EQ(bare.play().results, 1);

  const auto ours = comparable_bodies(guarded);
  const auto theirs = comparable_bodies(bare);
  ASSERT_EQ(ours.size(), theirs.size());
  for (const auto& [id, body] : ours) {
    // A body is too long to print whole.
    const std::string& other = theirs.at(id);
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(body, other).in1 - body.begin());
    EXPECT_EQ(body.substr(same, 200), other.substr(same, 200))
        << id << " differs after " << body.substr(same - std::min<std::size_t>(same, 100), 100);
  }
}

TEST(RealClient, AddsNoByteToAnInteractiveRequest) {
  expect_no_byte_added(SessionKind::interactive);
}

TEST(RealClient, AddsNoByteToAHeadlessRequest) {
  expect_no_byte_added(SessionKind::headless);
}

}  // namespace
}  // namespace ccsim::client
