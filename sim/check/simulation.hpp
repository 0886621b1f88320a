#pragma once

#include "sim/audit/excuse.hpp"
#include "sim/check/designs.hpp"
#include "sim/engine/trace.hpp"
#include "sim/world/outcome.hpp"
#include "sim/world/probes.hpp"

namespace ccsim {

/// How the simulated client reaches the production code.
enum class Level : std::uint8_t { bytes, rules };

constexpr auto names_of(Level) {
  return std::array{"bytes", "rules"};
}

/// What is under test.
struct Subject {
  Level level = Level::bytes;
  const Design* design = nullptr;  ///< Null for the guard as it is.
  std::optional<Invariant> only;   ///< Check this alone.
};

struct Run {
  Outcome outcome;
  Measures measures;
  Probes probes;
  std::uint64_t events = 0;
  std::uint64_t trace_hash = 0;
  std::optional<Violation> violation;
  ExcuseCounts excuses{};
};

struct Listeners {
  Trace::Listener timeline;
  std::function<void(Instant at, std::string_view payload)> status_line;
};

/// Runs one world under the invariants and the scenario's own expectation.
Run simulate(const Scenario& scenario, const Subject& subject, const Listeners& listeners = {});

}  // namespace ccsim
