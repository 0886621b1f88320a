#pragma once

#include "guard/core/event.hpp"
#include "guard/core/state.hpp"

// What the events at the gate change in a session's record.
namespace ccguard {

/// False if `note_event` would change no session.
bool is_noteworthy(const Event& event);

/// Call it once with every event, before `decide`.
void note_event(Session& session, const Event& event);

}  // namespace ccguard
