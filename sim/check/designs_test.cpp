#include "sim/check/designs.hpp"

#include <gtest/gtest.h>

#include "sim/check/generator.hpp"
#include "sim/check/shrink.hpp"
#include "sim/world/scenario_format.hpp"

namespace ccsim {
namespace {

std::optional<Scenario> first_failing_world(const Subject& subject) {
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    if (auto world = generate_scenario(seed); simulate(world, subject).violation) return world;
  }
  return std::nullopt;
}

TEST(FlawedDesigns, EachBreaksItsInvariantWithin200SeedsAndShrinksToAShortWorld) {
  for (const Design& design : flawed_designs()) {
    SCOPED_TRACE(design.name);
    const Subject subject{design.needs_bytes ? Level::bytes : Level::rules, &design, design.breaks};
    const auto world = first_failing_world(subject);
    EXPECT_TRUE(world);
    if (!world) continue;
    const Scenario small = shrink(*world, subject, design.breaks);
    EXPECT_LT(ccguard::to_text(json_of(small)).size(), 700);
    EXPECT_TRUE(simulate(small, {Level::bytes, &design, design.breaks}).violation);
    EXPECT_FALSE(simulate(small, {Level::bytes}).violation) << "the real guard passes that world";
  }
}

TEST(Invariants, TheOutcomesAloneGiveAwayAFlawInAMechanism) {
  for (const auto& [name, invariant] : std::initializer_list<std::pair<const char*, Invariant>>{
           {"last-writer", Invariant::bounded_overshoot},
           {"leaky-bypass", Invariant::bounded_overshoot},
           {"trust-variables", Invariant::bounded_overshoot},
           {"stop-agents", Invariant::same_results},
           {"deny-only", Invariant::same_results}}) {
    EXPECT_TRUE(first_failing_world({Level::rules, find_design(name), invariant})) << name;
  }
}

TEST(Invariants, ThoseThatOthersUsuallyForestallCanFailToo) {
  const Design* never_release = find_design("never-release");
  EXPECT_TRUE(first_failing_world({Level::rules, never_release, Invariant::clear_after_reset}));

  // Each period's first response crosses the threshold, so its tool never runs.
  const auto hopeless =
      parse_scenario(R"({"account": {"five_hour": {"cost": 60}}, "guard": {"five_hour": 50},
      "client": {"refresh": 0},
      "sessions": [{"turns": [{"when_blocked": "retry", "steps": [{"kind": "fetch"}]}]}]})");
  EXPECT_EQ(simulate(hopeless.value(), {Level::rules}).violation.value().invariant,
            Invariant::progress);
}

}  // namespace
}  // namespace ccsim
