#pragma once

#include "guard/task/core/runner.hpp"
#include "sim/audit/violation.hpp"
#include "sim/engine/trace.hpp"
#include "sim/world/probes.hpp"
#include "sim/world/scenario.hpp"

namespace ccsim {

/// A batch for cctask's runner. Chances are in percent.
struct BatchPlan {
  std::uint64_t seed = 0;
  cctask::Policy policy;
  int items = 200;
  Duration item_time = 2min;
  Duration between_outages = 4h;  ///< On average, as is the next.
  Duration outage = 20min;
  int flaky = 3;                  ///< Of attempts: a passing API error.
  int bad_items = 0;              ///< Too hard, never working, or at times failing --verify.
  int entangled = 0;              ///< Of items: they share a file, or fail --verify together.
  int mishaps = 0;                ///< Of attempts: a usage limit, silence, a local fault.
  int kills = 0;                  ///< At each effect.
  int user_acts = 0;              ///< A count: commits, edits, merges, requests and Ctrl-C.
  bool has_credits = false;       ///< They take over at a usage limit.
  Duration come_back_after = 1h;  ///< The user, to a run that has stopped.
};

struct BatchRun {
  Duration elapsed{};
  Duration needless_wait{};  ///< With the breaker open and the API well.
  int failed_items = 0;
  int wasted_attempts = 0;
  int openings = 0;
  int halts = 0;
  Probes probes;
  std::uint64_t trace_hash = 0;
  std::optional<Violation> violation;
};

BatchPlan generate_batch(std::uint64_t seed);

using BatchRunner = std::function<cctask::RunEnd(cctask::Workshop&, cctask::Manifest,
                                                 cctask::Breaker, const cctask::Policy&)>;

/// Runs `runner` again after each stop until the batch is finished, under the runner's invariants.
BatchRun simulate_batch(const BatchPlan& plan, const BatchRunner& runner = cctask::run_batch,
                        Trace::Listener timeline = {});

}  // namespace ccsim
