#include "property_tests/hunt/verdict.hpp"

#include <algorithm>
#include <iostream>

#include "guard/hook/messages.hpp"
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

bool may_have_background_work(const SessionPlan& session) {
  const auto starts_some = [](const TurnPlan& turn) {
    const auto is_such = [](const Step& step) {
      return step.kind == StepKind::workflow || step.kind == StepKind::named;
    };
    return turn.kind == TurnKind::loop || turn.kind == TurnKind::command ||
           std::ranges::any_of(turn.steps, is_such);
  };
  return !is_attended(session.kind) || std::ranges::any_of(session.turns, starts_some);
}

const SessionPlan& plan_of(Chain chain, const Scenario& world) {
  return world.sessions.at(static_cast<std::size_t>(chain.session));
}

/// A note is given as one request of a loop is let go, and is seen in the next.
void add_wind_downs(Exhibits& exhibits, const client::Ledger& ledger, const Scenario& world) {
  std::map<std::pair<int, int>, Instant> last_asked;
  std::map<std::string, int> conversations;
  for (const Request& request : ledger.requests) {
    const Chain chain = request.source.chain;
    if (!request.is_billed || chain.agent < 0 || request.source.is_of_a_tool) continue;
    Instant& last = last_asked.try_emplace({chain.session, chain.agent}, request.at).first->second;
    const Intervention note{
        .since = std::exchange(last, request.at) - slack,
        .chain = chain,
        .may_be_background = may_have_background_work(plan_of(chain, world)),
        .conversation =
            conversations.try_emplace(request.session, conversations.size()).first->second};
    for (int left = client::occurrences(request.conversation.news, ccguard::wind_down_note);
         left > 0; --left) {
      exhibits.emplace(request.at, Exhibit{[note](Auditor& each) { each.on_wind_down(note); },
                                           request.source.cause});
    }
  }
}

Intervention intervention_in(client::Setback setback, Chain chain, const client::Ledger& ledger,
                             const Scenario& world) {
  const auto is_in_flight = [&](const Request& request) {
    return request.is_billed && request.at <= setback.until + slack &&
           request.at + world.account.slowest + slack >= setback.since;
  };
  return {setback.since, chain, may_have_background_work(plan_of(chain, world)),
          std::ranges::any_of(ledger.requests, is_in_flight)};
}

void add_requests(Exhibits& exhibits, const client::Ledger& ledger, const Scenario& world) {
  for (std::uint64_t serial = 0; const Request& request : ledger.requests) {
    const client::Source& source = request.source;
    const bool is_unattended = !is_attended(plan_of(source.chain, world).kind);
    const PaidRequest paid{.at = request.at,
                           .chain = source.chain,
                           .usage = request.usage,
                           .bypassed = source.bypassed,
                           .cost = request.cost,
                           .in_background = is_unattended || source.in_background,
                           .shows_background = is_unattended || world.client.mod,
                           .has_mod = world.client.mod,
                           .is_in_loop = source.chain.agent >= 0};
    exhibits.emplace(request.at,
                     Exhibit{[paid](Auditor& auditor) { auditor.on_request(paid); },
                             source.cause + (follows_a_bypass(request, ledger)
                                                 ? ", in a session that has had a bypass"
                                                 : "")});
    if (!request.is_billed) continue;
    Arrival arrival{request.at + world.account.slowest, source.chain, ++serial, request.at,
                    request.headers};
    if (world.client.mod && paid.is_in_loop && !source.is_of_a_tool) arrival.priced = 1;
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
  const client::Ledger ledger = trial.api().ledger();
  add_requests(exhibits, ledger, world);
  add_wind_downs(exhibits, ledger, world);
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
    for (const client::Setback& setback : sitting.setbacks) {
      const auto work = intervention_in(setback, {static_cast<int>(session)}, ledger, world);
      exhibits.emplace(setback.until,
                       Exhibit{[work](Auditor& each) { each.on_kept_back(work); }, words});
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
