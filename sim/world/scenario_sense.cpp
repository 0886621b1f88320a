#include "sim/world/scenario_sense.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

using ccguard::failure;

Result<> check_script(const Scenario& scenario, Player player) {
  if (player == Player::simulator) {
    if (scenario.script.empty()) return {};
    return failure("script: only `ccsim probe` runs one");
  }
  if (scenario.script.empty() || !scenario.sessions.empty() || !scenario.incidents.empty() ||
      !scenario.expect.empty()) {
    return failure(
        "a probe takes a script alone: sessions, incidents and expect need the virtual clock of "
        "`ccsim check`");
  }
  for (const Cue& cue : scenario.script) {
    if (cue.expect.has_value() != (cue.event == Occasion::status_line)) continue;
    return failure("script[{}].expect: each hook has one, and a status line has none",
                   &cue - scenario.script.data());
  }
  return {};
}

Result<> check_agents(const std::vector<AgentPlan>& agents, bool in_workflow,
                      const std::string& place) {
  for (std::size_t i = 0; i < agents.size(); ++i) {
    if (agents[i].invalid && agents[i].failing) {
      return failure("{}.agents[{}].failing: an invalid call never runs", place, i);
    }
    if (agents[i].foreground && in_workflow) {
      return failure("{}.agents[{}].foreground: a workflow runs in the background", place, i);
    }
  }
  return {};
}

Result<> check_step(const Step& step, const std::string& place) {
  if (step.agents.empty() == (step.kind == StepKind::agents) ||
      step.stages.empty() == (step.kind == StepKind::workflow)) {
    return failure(R"({}: "agents" goes with kind agents, and "stages" with kind workflow)", place);
  }
  if (step.also > 0 && (step.kind == StepKind::reply || step.kind == StepKind::compact)) {
    return failure("{}.also: this kind of step calls no tool", place);
  }
  if (step.name.empty() == (step.kind == StepKind::named)) {
    return failure("{}.name: it goes with kind named, which needs one", place);
  }
  for (std::size_t i = 0; i < step.stages.size(); ++i) {
    auto valid = check_agents(step.stages[i].agents, true, fmt::format("{}.stages[{}]", place, i));
    if (!valid) return valid;
  }
  return check_agents(step.agents, false, place);
}

Result<> check_turn(const TurnPlan& turn, const SessionPlan& session, const std::string& place) {
  if (turn.kind != TurnKind::prompt && !is_attended(session.kind)) {
    return failure("{}.kind: nobody types in a {} session", place, name_of(session.kind));
  }
  if (turn.bypass && !takes_bypass(turn.kind)) {
    return failure("{}.bypass: a turn of kind {} is no prompt", place, name_of(turn.kind));
  }
  if (!has_steps(turn.kind) && !turn.steps.empty()) {
    return failure("{}.steps: a turn of kind {} calls no tool", place, name_of(turn.kind));
  }
  if (turn.kind == TurnKind::command ? !turn.line.starts_with('/') : !turn.line.empty()) {
    return failure(R"({}.line: it goes with kind command, which needs one such as "/help")", place);
  }
  const bool wakes = std::ranges::count(turn.steps, StepKind::wakeup, &Step::kind) > 0;
  if (turn.ticks > 0 && (turn.kind != TurnKind::loop || !wakes)) {
    return failure("{}.ticks: they go with kind loop, and a step of kind wakeup", place);
  }
  for (std::size_t i = 0; i < turn.steps.size(); ++i) {
    if (auto valid = check_step(turn.steps[i], fmt::format("{}.steps[{}]", place, i)); !valid) {
      return valid;
    }
  }
  return {};
}

Result<> check_session(const SessionPlan& session, const std::string& place) {
  if (!is_attended(session.kind) && session.turns.size() != 1) {
    return failure("{}.turns: a {} session has one turn", place, name_of(session.kind));
  }
  if (session.api_key && session.credential != Credential::login) {
    return failure("{}.credential: the session has an api_key already", place);
  }
  if (session.entrypoint != Entrypoint::usual &&
      session.kind !=
          (session.entrypoint == Entrypoint::desktop ? SessionKind::ide : SessionKind::headless)) {
    return failure("{}.entrypoint: desktop goes with kind ide, and sdk with kind headless", place);
  }
  for (std::size_t i = 0; i < session.turns.size(); ++i) {
    auto valid = check_turn(session.turns[i], session, fmt::format("{}.turns[{}]", place, i));
    if (!valid) return valid;
  }
  return {};
}

Result<> check_incident(const Incident& incident, const Scenario& scenario,
                        const std::string& place) {
  const Act act = incident.act;
  if (incident.length < 0s && act != Act::clock_jump && act != Act::move_reset) {
    return failure("{}.length: negative", place);
  }
  if (act == Act::set_threshold && incident.percent < 1_pct) {
    return failure("{}.percent: a threshold is at least 1", place);
  }
  if (act == Act::snooze && incident.points() &&
      (incident.length > 0s || incident.percent > 100_pct)) {
    return failure("{}.percent: a snooze has a length, or up to 100 points", place);
  }
  if (incident.session && act != Act::snooze && act != Act::resume) {
    return failure("{}.session: it goes with snooze and resume", place);
  }
  if (incident.session >= std::ssize(scenario.sessions)) {
    return failure("{}.session: there is no such session; they count from 0", place);
  }
  return {};
}

}  // namespace

Result<> check_sense(const Scenario& scenario, Player player) {
  const AccountPlan& account = scenario.account;
  if (account.slowest < account.fastest) return failure("account.slowest: less than fastest");
  if (account.five_hour.resets_in > 5h) return failure("account.five_hour.resets_in: over 5 hours");
  if (scenario.second_login.five_hour.resets_in > 5h) {
    return failure("second_login.five_hour.resets_in: over 5 hours");
  }
  for (std::size_t i = 0; i < scenario.sessions.size(); ++i) {
    if (auto valid = check_session(scenario.sessions[i], fmt::format("sessions[{}]", i)); !valid) {
      return valid;
    }
  }
  for (std::size_t i = 0; i < scenario.incidents.size(); ++i) {
    auto valid = check_incident(scenario.incidents[i], scenario, fmt::format("incidents[{}]", i));
    if (!valid) return valid;
  }
  return check_script(scenario, player);
}

}  // namespace ccsim
