#include "guard/core/session_events.hpp"

#include "guard/core/bypass.hpp"
#include "guard/core/merge.hpp"

namespace ccguard {

bool is_noteworthy(const Event& event) {
  return event.is_prompt() || event.point == Point::command || event.point == Point::agent_start ||
         event.point == Point::turn_end || event.tool == ToolKind::starts_agent ||
         event.tool == ToolKind::starts_workflow;
}

void note_event(Session& session, const Event& event) {
  if (event.asker == Asker::hook_beside_mod) return;  // The mod has told of it.
  if (event.asker == Asker::mod && event.is_prompt()) await_first_response(session);
  if (event.point == Point::agent_start) session.announces_agents = true;
  update_bypass(session, event);
}

}  // namespace ccguard
