#include "property_tests/hunt/likeness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "sim/check/simulation.hpp"
#include "sim/engine/random.hpp"
#include "sim/world/outcome_format.hpp"

namespace ccsim::hunt {
namespace {

using ccguard::Json;

constexpr std::uint64_t timings = 1000;

/// The most by which a busy machine delays one step of the client, or the player's sight of it.
constexpr Duration longest_lag = 2s;

Scenario retimed(Scenario world, std::uint64_t seed) {
  Random random{seed, 0};
  const Duration lag = random.between(0s, random.between(0s, longest_lag));
  const auto delay = [&](Duration& time) { time += random.between(0s, lag); };
  const auto shift = [&](Duration& time) {
    time = std::max(time + random.between(-lag, lag), Duration{});
  };
  const auto delay_agents = [&](std::vector<AgentPlan>& agents) {
    for (AgentPlan& agent : agents) delay(agent.tool_time);
  };
  world.seed = seed;
  world.account.slowest += lag / 4;
  world.client.lag = lag;
  for (Incident& incident : world.incidents) shift(incident.at);
  for (SessionPlan& session : world.sessions) {
    session.retries_within = 2s + lag;
    for (TurnPlan& turn : session.turns) {
      shift(turn.after);
      for (Step& step : turn.steps) {
        delay(step.tool_time);
        delay_agents(step.agents);
        for (Stage& stage : step.stages) delay_agents(stage.agents);
      }
    }
  }
  return world;
}

/// Each number and word, by its place.
Json fields_of(const Outcome& outcome) {
  Json json = json_of(outcome);
  json["yields"] = Json::array();
  for (const Yield& yield : outcome.yields) {
    json["yields"].push_back({{"commands", yield.commands}, {"results", yield.results}});
  }
  json["exit_codes"] = ccguard::to_text(json["exit_codes"]);
  json["failures"] = ccguard::to_text(json["failures"]);
  return json.flatten();
}

}  // namespace

bool is_modelled(const Scenario& world) {
  return std::ranges::all_of(world.sessions, [](const SessionPlan& session) {
    return std::ranges::all_of(session.turns, [](const TurnPlan& turn) {
      return turn.kind != TurnKind::command &&
             std::ranges::count(turn.steps, StepKind::named, &Step::kind) == 0;
    });
  });
}

std::optional<Disagreement> compare_with_simulator(const Scenario& played, const Outcome& real) {
  const Json fields = fields_of(real);
  std::map<std::string, std::set<Json>> simulated;
  std::optional<Disagreement> disagreement;
  for (std::uint64_t seed = 0; seed < timings; ++seed) {
    const Json run = fields_of(simulate(retimed(played, seed), {Level::rules}).outcome);
    disagreement.reset();
    for (const auto& [place, value] : fields.items()) {
      auto& given = simulated[place];
      given.insert(run.value(place, Json{}));
      if (disagreement || given.contains(value)) continue;
      disagreement = {place.substr(1, place.find('/', 1) - 1),
                      fmt::format("{} is {} on the client, and one of {} in the simulator",
                                  place.substr(1), value.dump(), Json(given).dump())};
    }
    if (!disagreement) break;
  }
  return disagreement;
}

}  // namespace ccsim::hunt
