// Fail-open, the silent pass and their converse, on one run of the gate.
#include "guard/hook/gate.hpp"
#include "guard/host/files.hpp"
#include "property_tests/properties/gate_case.hpp"
#include "property_tests/properties/seeded.hpp"

namespace ccsim::testing {
namespace {

using ccguard::Host;

constexpr int gate_case_count = 4000;

int real_gate(Host& host) {
  return ccguard::Gate{host}.run();
}

::testing::AssertionResult fails_open(const GateProgram& program) {
  return holds(gate_case_count, [&] {
    const GateCase given = *gate_cases(true);
    const GateRun run = run_case(given, program);
    // A broken config may leave the default in force.
    const int least =
        given.config.kind == Damage::Kind::none ? given.threshold : std::min(given.threshold, 90);
    RC_ASSERT(run.exit_code == 0);
    RC_ASSERT(!run.blocked || (given.is_live() && given.used >= least));
  });
}

::testing::AssertionResult passes_in_silence(const GateProgram& program) {
  return holds(gate_case_count, [&] {
    const GateRun run = run_case(*gate_cases(true), program);
    RC_ASSERT(run.blocked || (run.out + run.err).empty());
  });
}

::testing::AssertionResult blocks_when_over(const GateProgram& program) {
  return holds(gate_case_count, [&] {
    const GateCase given = *gate_cases(false);
    RC_ASSERT(run_case(given, program).blocked ==
              (given.is_live() && given.used >= given.threshold));
  });
}

TEST(FailOpen, HoldsWhateverTheBytesAndWhicheverCallFails) {
  EXPECT_TRUE(fails_open(real_gate));
}

TEST(FailOpen, CatchesAGateThatBlocksWithNoState) {
  EXPECT_FALSE(fails_open([](Host& host) {
    const auto state = ccguard::read_file(host, "/home/.claude/ccguard/state.jsonl");
    if (state && *state) return real_gate(host);
    (void)ccguard::write_all(host, ccguard::standard_output, R"({"continue": false})");
    return 0;
  }));
}

TEST(SilentPass, HoldsWhateverTheBytesAndWhicheverCallFails) {
  EXPECT_TRUE(passes_in_silence(real_gate));
}

TEST(SilentPass, CatchesAGateThatWarnsOfABadSetting) {
  EXPECT_FALSE(passes_in_silence([](Host& host) {
    const auto context = ccguard::Context::load(host);
    for (const auto& problem : context->problems) {
      (void)ccguard::write_all(host, ccguard::standard_error, problem);
    }
    return real_gate(host);
  }));
}

TEST(BlocksWhenOver, HoldsOnEveryValidLiveReading) {
  EXPECT_TRUE(blocks_when_over(real_gate));
}

TEST(BlocksWhenOver, CatchesAGateThatAlwaysPasses) {
  EXPECT_FALSE(blocks_when_over([](Host&) { return 0; }));
}

}  // namespace
}  // namespace ccsim::testing
