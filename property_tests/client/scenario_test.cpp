// Each scenario file that says `real_client`, on the real client and in the simulator.
#include <gmock/gmock.h>

#include <algorithm>

#include "property_tests/client/drivable.hpp"
#include "property_tests/client/trial.hpp"
#include "sim/check/simulation.hpp"
#include "sim/world/outcome_format.hpp"

namespace ccsim::client {
namespace {

using testing::HasSubstr;

/// The longest first, so that the short ones fill the gaps when they run side by side.
std::vector<std::string> real_client_scenarios() {
  std::multimap<Duration, std::string, std::greater<>> by_length;
  for (const auto& file : std::filesystem::directory_iterator{FIXTURES_DIR "/scenarios"}) {
    if (file.path().extension() != ".json") continue;
    const Scenario scenario = scenario_named(file.path().stem().string());
    if (!scenario.real_client) continue;
    by_length.emplace(simulate(scenario, {}).measures.elapsed, file.path().stem());
  }
  std::vector<std::string> names;
  for (const auto& [length, name] : by_length) names.push_back(name);
  return names;
}

/// Whoever is stopped must be told why, and whoever is refused must get the prompt back.
void expect_explanations(const Trial& trial, const Scenario& scenario, const Outcome& outcome) {
  const auto reason = fmt::format("the threshold is {}%", scenario.guard.five_hour.points());
  for (std::size_t turn = 0; turn < outcome.turns.size(); ++turn) {
    const TurnEnd end = outcome.turns[turn];
    if (end == TurnEnd::ended) {
      EXPECT_THAT(trial.errors(), testing::AllOf(HasSubstr(reason), HasSubstr("max_hold")));
    }
    if (end == TurnEnd::stopped || end == TurnEnd::refused) {
      EXPECT_THAT(trial.shown(), testing::AllOf(HasSubstr(reason), HasSubstr("ccguard snooze")));
    }
    if (end == TurnEnd::refused) {
      const auto typed =
          prompt_for(static_cast<int>(turn), scenario.sessions[0].turns[turn].bypass);
      EXPECT_THAT(trial.shown(), HasSubstr("Original prompt: " + typed));
    }
  }
}

void expect_conformance(const Scenario& scenario, const Arguments& arguments = {}) {
  Trial trial{scenario};
  const Outcome real = trial.play(arguments);
  EXPECT_THAT(unmet_expectations(scenario, json_of(real)), testing::IsEmpty());
  EXPECT_EQ(json_of(real).dump(), json_of(simulate(scenario, {}).outcome).dump());
  expect_explanations(trial, scenario, real);
}

class ScenarioFile : public testing::TestWithParam<std::string> {};

TEST_P(ScenarioFile, Conforms) {
  expect_conformance(scenario_named(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(, ScenarioFile, testing::ValuesIn(real_client_scenarios()),
                         [](const auto& instance) {
                           std::string name = instance.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(RealClient, StopsUnderBypassPermissions) {
  expect_conformance(scenario_named("client-endless-tools"),
                     {"--permission-mode", "bypassPermissions"});
}

TEST(Harness, NamesWhatItCannotDrive) {
  const Scenario drivable = scenario_named("client-endless-tools");
  const auto complaint = [&](auto change) {
    Scenario scenario = drivable;
    change(scenario);
    const auto checked = check_drivable(scenario);
    return checked ? "" : checked.error();
  };
  EXPECT_EQ(complaint([](Scenario&) {}), "");
  EXPECT_EQ(complaint([](Scenario& s) { s.faults.io_errors = 1; }),
            "faults: the harness cannot drive this");
  EXPECT_EQ(complaint([](Scenario& s) { s.sessions[0].turns[0].steps[0].kind = StepKind::resume; }),
            R"(sessions[0].turns[0].steps[0].kind: the harness cannot drive "resume")");
  EXPECT_EQ(complaint([](Scenario& s) { s.sessions.resize(3, {SessionKind::background}); }),
            "sessions: the harness drives one in the background at most");
}

}  // namespace
}  // namespace ccsim::client
