#include "sim/audit/yields.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ccsim {
namespace {

/// How much of a turn's yield can be compared.
enum class Fairness : std::uint8_t { nothing, commands, all };

struct PlannedTurn {
  std::size_t session = 0;
  std::size_t turn = 0;
  Fairness fairness = Fairness::nothing;
};

/// The wall or Esc may have cost any turn its work, unless the outcome says which.
bool has_unplaced_loss(const Scenario& scenario, const Outcome& outcome) {
  const bool had_escape = std::ranges::count(scenario.incidents, Act::escape, &Incident::act) > 0;
  return (outcome.rejected > 0 || had_escape) && outcome.cut_short.empty();
}

/// What a resume runs again depends on which workflow has ended by then.
bool has_set_work(const TurnPlan& plan) {
  return !plan.steps.empty() && std::ranges::count(plan.steps, StepKind::resume, &Step::kind) == 0;
}

/// In the order of the outcome's turns.
std::vector<PlannedTurn> rate_turns(const Scenario& scenario, const Outcome& outcome) {
  std::vector<PlannedTurn> rated;
  if (has_unplaced_loss(scenario, outcome)) return rated;
  rated.resize(std::min(outcome.turns.size(), outcome.yields.size()));
  std::size_t first = 0;
  for (std::size_t session = 0; session < scenario.sessions.size(); ++session) {
    const auto& turns = scenario.sessions[session].turns;
    if (first + turns.size() > rated.size()) break;
    // A result waits for the session's next request, so it depends on the turns that follow.
    Fairness most = Fairness::all;
    for (std::size_t turn = turns.size(); turn-- > 0;) {
      const TurnEnd end = outcome.turns[first + turn];
      const bool is_fair = end == TurnEnd::answered && has_set_work(turns[turn]) &&
                           !outcome.cut_short.contains(first + turn);
      rated[first + turn] = {session, turn, is_fair ? most : Fairness::nothing};
      if (end != TurnEnd::answered) most = std::min(most, Fairness::commands);
      if (end == TurnEnd::ended || turns[turn].kind == TurnKind::clear) most = Fairness::nothing;
    }
    first += turns.size();
  }
  return rated;
}

}  // namespace

bool has_comparable_turn(const Scenario& scenario, const Outcome& outcome) {
  return std::ranges::any_of(rate_turns(scenario, outcome), [](const PlannedTurn& each) {
    return each.fairness != Fairness::nothing;
  });
}

std::optional<std::string> first_unlike_yield(const Scenario& scenario, const Outcome& guarded,
                                              const Outcome& unguarded) {
  const auto with = rate_turns(scenario, guarded);
  const auto without = rate_turns(scenario, unguarded);
  for (std::size_t place = 0; place < std::min(with.size(), without.size()); ++place) {
    const Fairness fairness = std::min(with[place].fairness, without[place].fairness);
    const Yield& got = guarded.yields[place];
    const Yield& due = unguarded.yields[place];
    const bool is_alike = fairness == Fairness::all ? got == due : got.commands == due.commands;
    if (is_alike || fairness == Fairness::nothing) continue;
    return fmt::format(
        "sessions[{}].turns[{}] came to {} commands and {} results, and with no guard to {} and {}",
        with[place].session, with[place].turn, got.commands, got.results, due.commands,
        due.results);
  }
  return std::nullopt;
}

}  // namespace ccsim
