#include "property_tests/hunt/verdict.hpp"

#include <algorithm>
#include <iostream>

#include "property_tests/client/trial.hpp"
#include "property_tests/hunt/likeness.hpp"
#include "sim/check/simulation.hpp"
#include "sim/world/outcome_format.hpp"
#include "sim/world/schema.hpp"

namespace ccsim::hunt {
namespace {

using client::Request;
using client::Trial;

/// How long news takes to cross a busy machine.
constexpr Duration slack = 2s;

/// Something for the auditor, with the words for a failure that it brings to light.
struct Exhibit {
  std::function<void(Auditor&)> show;
  std::string words;
};

using Exhibits = std::multimap<Instant, Exhibit>;

bool follows_a_bypass(const Request& request, const client::Ledger& ledger) {
  return std::ranges::any_of(ledger.requests, [&](const Request& other) {
    return other.at <= request.at && other.source.bypassed == Certainty::yes &&
           other.source.chain.session == request.source.chain.session;
  });
}

void add_requests(Exhibits& exhibits, const client::Ledger& ledger, Duration response_time) {
  for (std::uint64_t serial = 0; const Request& request : ledger.requests) {
    const client::Source& source = request.source;
    const PaidRequest paid{request.at, source.chain, request.usage, source.bypassed};
    exhibits.emplace(request.at,
                     Exhibit{[paid](Auditor& auditor) { auditor.on_request(paid); },
                             source.cause + (follows_a_bypass(request, ledger)
                                                 ? ", in a session that has had a bypass"
                                                 : "")});
    if (!request.is_billed) continue;
    const Arrival arrival{request.at + response_time, source.chain, ++serial, request.at,
                          request.headers};
    exhibits.emplace(arrival.at, Exhibit{[arrival](Auditor& each) { each.on_arrival(arrival); }});
  }
}

/// A command need not run after Esc, nor if it is queued behind an agent whose run has been ended.
bool is_due(std::string_view mark, client::TurnId id, const Trial& trial, const Scenario& world) {
  const auto session = static_cast<std::size_t>(id.session);
  const auto turn = static_cast<std::size_t>(id.turn);
  const client::Sitting& sitting = trial.sittings().at(session);
  // A command such as /plan may itself forbid the tools of the session's agents.
  const auto& turns = world.sessions[session].turns;
  if (mark.starts_with("job") &&
      std::ranges::count(turns, TurnKind::command, &TurnPlan::kind) > 0) {
    return false;
  }
  const auto queues_a_command = [](const Step& step) {
    return step.also > 0 && std::ranges::any_of(step.agents, &AgentPlan::foreground);
  };
  const bool is_left_in_a_queue = sitting.ends.at(turn) == TurnEnd::ended &&
                                  mark.starts_with("main") &&
                                  std::ranges::any_of(turns[turn].steps, queues_a_command);
  return !is_left_in_a_queue && std::ranges::count(sitting.escaped_turns, id.turn) == 0;
}

Exhibits exhibits_of(const Trial& trial, const Scenario& world) {
  Exhibits exhibits;
  add_requests(exhibits, trial.api().ledger(), world.account.slowest);
  for (const client::Happening& happening : trial.happenings()) {
    exhibits.emplace(happening.began, Exhibit{[happening](Auditor& auditor) {
                       auditor.on_incident(happening.incident, happening.began, happening.ended);
                     }});
  }
  for (std::size_t session = 0; session < world.sessions.size(); ++session) {
    const client::Sitting& sitting = trial.sittings()[session];
    for (const Instant at : sitting.clears) {
      exhibits.emplace(
          at, Exhibit{[session](Auditor& each) { each.on_clear(static_cast<int>(session)); }});
    }
    const auto words = fmt::format("a session of kind {}", name_of(world.sessions[session].kind));
    for (const auto& [at, wait] : sitting.waits) {
      exhibits.emplace(at, Exhibit{[seen = wait](Auditor& each) { each.on_wait(seen); }, words});
    }
  }
  for (const auto& [mark, turn] : trial.dropped_commands()) {
    if (!is_due(mark, turn, trial, world)) continue;
    exhibits.emplace(
        Instant::max(),
        Exhibit{[name = mark](Auditor& auditor) { auditor.on_dropped_tool(name); },
                mark.starts_with("job") ? "an agent's command" : "the main loop's command"});
  }
  return exhibits;
}

Scenario without_guard(Scenario world) {
  world.guard.installed = false;
  world.incidents.clear();
  return world;
}

/// The simulator says what the world comes to without a guard. The client is asked too if that
/// would put the guard in the wrong.
void compare_results(Auditor& auditor, const Scenario& world, const Outcome& real) {
  Auditor rehearsal = auditor;
  rehearsal.on_end(real, simulate(without_guard(world), {Level::rules}).outcome);
  if (rehearsal.violation()) auditor.on_end(real, Trial{without_guard(world)}.play());
}

}  // namespace

Verdict play_and_judge(const Scenario& world) {
  Trial trial{world};
  const Outcome real = trial.play();
  std::cout << fmt::format("--- It was played as:\n{}\n--- And came to:\n{}\n",
                           json_of(trial.as_played()).dump(), json_of(real).dump());

  Auditor auditor{world, slack};
  Verdict verdict{.requests = trial.api().ledger().count()};
  const auto note_violation = [&](std::string_view circumstance) {
    if (const auto violation = auditor.take_violation()) {
      verdict.failures.emplace(fmt::format("{}: {}", name_of(violation->invariant), circumstance),
                               violation->detail);
    }
  };
  for (const auto& [at, exhibit] : exhibits_of(trial, world)) {
    exhibit.show(auditor);
    note_violation(exhibit.words);
  }
  verdict.excuses = auditor.excuses();
  if (!verdict.failures.empty() || !is_modelled(world)) return verdict;
  compare_results(auditor, world, real);
  note_violation("at the end");

  verdict.was_compared = true;
  if (const auto disagreement = compare_with_simulator(trial.as_played(), real)) {
    verdict.failures.emplace("disagreement: " + disagreement->field, disagreement->detail);
  }
  return verdict;
}

}  // namespace ccsim::hunt
