// That each of the runner's invariants can fail. Every sweep holds the real runner to them.
#include "sim/check/batch.hpp"

#include <gtest/gtest.h>

namespace ccsim {
namespace {

using namespace cctask;

bool breaks(Invariant invariant, const BatchRunner& runner) {
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    const auto violation = simulate_batch(generate_batch(seed), runner).violation;
    if (violation && violation->invariant == invariant) return true;
  }
  return false;
}

TEST(Batch, CatchesARunnerThatForgetsItsBreaker) {
  EXPECT_TRUE(breaks(Invariant::no_call_while_open,
                     [](Workshop& shop, Manifest manifest, Breaker, const Policy& policy) {
                       return run_batch(shop, std::move(manifest), {}, policy);
                     }));
}

TEST(Batch, CatchesARunnerThatStartsAfresh) {
  EXPECT_TRUE(breaks(Invariant::each_item_once, [](Workshop& shop, const Manifest&, Breaker breaker,
                                                   const Policy& policy) {
    return run_batch(shop, Manifest::create("batch", {"1"}).value(), breaker, policy);
  }));
}

TEST(Batch, CatchesARunnerThatRepeatsAFinalizeThatWasCutOff) {
  EXPECT_TRUE(breaks(Invariant::finalize_last,
                     [](Workshop& shop, Manifest manifest, Breaker breaker, const Policy& policy) {
                       if (manifest.finalization() == Finalization::begun) {
                         manifest.set_finalization(Finalization::not_begun, {});
                       }
                       return run_batch(shop, std::move(manifest), breaker, policy);
                     }));
}

}  // namespace
}  // namespace ccsim
