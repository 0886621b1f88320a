#include "guard/core/bypass.hpp"

#include <algorithm>

namespace ccguard {
namespace {

using Ids = std::vector<std::string>;

/// Stands for the turn of a command, which has no prompt id.
constexpr std::string_view command_turn = "command";

bool contains(const Ids& ids, const std::string& id) {
  return std::ranges::find(ids, id) != ids.end();
}

void adopt(Ids& ids, const std::string& id) {
  if (id.empty() || contains(ids, id)) return;
  if (ids.size() == max_bypassed_agents) ids.erase(ids.begin());
  ids.push_back(id);
}

void set_turn(Bypass& bypass, std::optional<std::string> turn, bool answers_report = false) {
  bypass.turn = std::move(turn);
  bypass.answers_report = answers_report;
}

bool covers_turn(const Bypass& bypass, const Event& event) {
  return bypass.turn &&
         (event.prompt_id.empty() || bypass.turn->empty() || event.prompt_id == *bypass.turn);
}

/// Else a model that answers each report with a new agent would run to the wall on one bypass.
bool turn_hands_on(const Bypass& bypass, const Event& event) {
  return covers_turn(bypass, event) && !bypass.answers_report;
}

bool covers_agent(const Session& session, const Event& event) {
  const Bypass& bypass = session.bypass;
  if (!event.started_by.empty()) {
    return contains(bypass.agents, event.started_by) ||
           contains(bypass.workflows, event.started_by);
  }
  if (contains(bypass.agents, event.agent_id)) return true;
  // Where no hook tells of agents' starts, only one that is held already is known to be older.
  const bool age_is_known =
      event.asker != Asker::hook || session.announces_agents || event.held_since;
  return !age_is_known && covers_turn(bypass, event);
}

void note_client_prompt(Bypass& bypass, const Event& event) {
  const auto is_reported = [&](const std::string& id) { return contains(event.reported, id); };
  const auto finished =
      std::erase_if(bypass.agents, is_reported) + std::erase_if(bypass.workflows, is_reported);
  if (event.joins_turn || (!event.prompt_id.empty() && event.prompt_id == bypass.turn)) return;
  if (finished > 0) {
    set_turn(bypass, event.prompt_id, true);
  } else if (event.asker == Asker::hook || bypass.turn == command_turn) {
    // The mod tells when a turn ends. Before one begins, several reports may come for it.
    set_turn(bypass, std::nullopt);
  }
}

void note_typed(Bypass& bypass, const Event& event) {
  if (event.asks_bypass) {
    set_turn(bypass, event.prompt_id);
  } else if (!event.joins_turn && (event.prompt_id.empty() || event.prompt_id != bypass.turn)) {
    set_turn(bypass, std::nullopt);
  }
}

void note_call(Session& session, const Event& event) {
  Bypass& bypass = session.bypass;
  if (!(event.in_agent() ? covers_agent(session, event) : turn_hands_on(bypass, event))) return;
  if (event.tool == ToolKind::starts_agent) adopt(bypass.agents, event.call_id);
  if (event.tool == ToolKind::starts_workflow) adopt(bypass.workflows, event.call_id);
}

}  // namespace

void update_bypass(Session& session, const Event& event) {
  Bypass& bypass = session.bypass;
  switch (event.point) {
    case Point::typed_prompt:
      return note_typed(bypass, event);
    case Point::client_prompt:
      return note_client_prompt(bypass, event);
    case Point::command:
      // One that is typed over a running turn is no part of it.
      if (event.joins_turn) return;
      set_turn(bypass, event.asks_bypass ? std::optional<std::string>{command_turn} : std::nullopt);
      return;
    case Point::before_tool:
      return note_call(session, event);
    case Point::agent_start:
      // An older workflow goes on starting agents during the turn, and a bypassed one after it.
      if (event.in_workflow ? !bypass.workflows.empty() : turn_hands_on(bypass, event)) {
        adopt(bypass.agents, event.agent_id);
      }
      return;
    case Point::turn_end:
      return set_turn(bypass, std::nullopt);
    default:
      return;
  }
}

bool is_bypassed(const Session& session, const Event& event) {
  const bool stands_alone = event.point == Point::typed_prompt || event.point == Point::command ||
                            event.point == Point::side_request || event.point == Point::script;
  if (stands_alone) return event.asks_bypass;
  return event.in_agent() ? covers_agent(session, event) : covers_turn(session.bypass, event);
}

}  // namespace ccguard
