#include "sim/check/shrink.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "sim/check/generator.hpp"
#include "sim/world/scenario_format.hpp"

namespace ccsim {
namespace {

TEST(Shrink, LeavesOnlyWhatTheFailureNeedsAndAsksAboutFewWorldsEachOnce) {
  Scenario large = generate_scenario(1);
  large.sessions.resize(40, large.sessions.front());
  large.sessions[17].turns = {{.steps = {{.times = 9600}}}};
  const auto has_long_turn = [](const SessionPlan& session) {
    return std::ranges::any_of(session.turns, [](const TurnPlan& turn) {
      return !turn.steps.empty() && turn.steps.front().times >= 4800;
    });
  };

  std::set<std::string> asked{ccguard::to_text(json_of(large))};
  const Scenario small = shrink(large, [&](const Scenario& world) {
    EXPECT_TRUE(asked.insert(ccguard::to_text(json_of(world))).second);
    return std::ranges::any_of(world.sessions, has_long_turn);
  });

  const TurnPlan needed{.steps = {{.times = 4800}}};
  EXPECT_EQ(json_of(small), json_of(Scenario{.sessions = {{.turns = {needed}}}}));
  EXPECT_LT(asked.size(), large.sessions.size());
}

}  // namespace
}  // namespace ccsim
