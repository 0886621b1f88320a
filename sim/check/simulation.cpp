#include "sim/check/simulation.hpp"

#include "sim/check/checker.hpp"
#include "sim/world/outcome_format.hpp"

namespace ccsim {
namespace {

Outcome outcome_with_no_guard(const Scenario& scenario) {
  const auto unused = make_rules_guard(scenario.guard);
  Trace trace;
  World world{scenario, *unused, trace};
  world.settings.installed = false;
  Witness nobody;
  world.run(nobody);
  return std::move(world.outcome);
}

}  // namespace

Run simulate(const Scenario& scenario, const Subject& subject, const Listeners& listeners) {
  auto guard = subject.level == Level::bytes ? make_bytes_guard(scenario.guard)
                                             : make_rules_guard(scenario.guard);
  if (subject.design != nullptr) guard = subject.design->wrap(std::move(guard));
  Trace trace{listeners.timeline};
  World world{scenario, *guard, trace};
  world.status_line_tap = listeners.status_line;
  Checker checker{world, subject.only};
  checker.on_end(world.run(checker));
  if (checker.wants_comparison()) checker.compare(outcome_with_no_guard(scenario));

  Run run{std::move(world.outcome), world.measures, world.probes,
          world.scheduler.events(), trace.hash(),   checker.violation(),
          checker.excuses()};
  if (!run.violation && !scenario.expect.empty()) {
    const auto unmet = unmet_expectations(scenario, json_of(run.outcome, run.measures));
    if (!unmet.empty()) {
      run.violation = {Invariant::expectation, fmt::to_string(fmt::join(unmet, "; "))};
    }
  }
  return run;
}

}  // namespace ccsim
