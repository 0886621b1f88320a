// Properties of whole simulated worlds.
#include "property_tests/properties/seeded.hpp"
#include "sim/check/generator.hpp"
#include "sim/check/simulation.hpp"
#include "sim/world/scenario_format.hpp"

namespace ccsim::testing {
namespace {

Scenario any_world() {
  const auto seed =
      *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>()));
  return generate_scenario(seed);
}

::testing::AssertionResult blocked_turns_make_no_call(const Design* design) {
  return holds(40, [&] {
    RC_ASSERT(
        !simulate(any_world(), {Level::bytes, design, Invariant::no_call_when_blocked}).violation);
  });
}

TEST(NoCallWhenBlocked, HoldsAsCountedByTheApi) {
  EXPECT_TRUE(blocked_turns_make_no_call(nullptr));
}

TEST(NoCallWhenBlocked, CatchesAGateThatOnlyDenies) {
  EXPECT_FALSE(blocked_turns_make_no_call(find_design("deny-only")));
}

TEST(Levels, DecideAlikeWithNoIoFault) {
  EXPECT_TRUE(holds(100, [] {
    Scenario world = any_world();
    world.faults.killed_sensors = world.faults.io_errors = 0;
    std::erase_if(world.incidents, [](const Incident& incident) {
      return incident.act == Act::fill_disk || incident.act == Act::tear_state;
    });
    RC_ASSERT(simulate(world, {Level::bytes}).trace_hash ==
              simulate(world, {Level::rules}).trace_hash);
  }));
}

TEST(Trace, DependsOnTheSeedAndOnNothingElse) {
  EXPECT_TRUE(holds(100, [] {
    Scenario world = any_world();
    const auto hash = simulate(world, {Level::rules}).trace_hash;
    const Scenario from_file = parse_scenario(ccguard::to_text(json_of(world))).value();
    RC_ASSERT(simulate(from_file, {Level::rules}).trace_hash == hash);
    RC_ASSERT(simulate(generate_scenario(world.seed + 1), {Level::rules}).trace_hash != hash);
  }));
}

}  // namespace
}  // namespace ccsim::testing
