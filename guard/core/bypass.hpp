#pragma once

#include <cstddef>

#include "guard/core/event.hpp"
#include "guard/core/state.hpp"

// A bypass belongs to its turn and to the agents that this turn starts, their reports included,
// until they finish. It reaches nothing older.
namespace ccguard {

/// An agent in the foreground never reports, so past this many the oldest is forgotten.
inline constexpr std::size_t max_bypassed_agents = 256;

/// Starts a bypass, hands it on or ends it, for `note_event`.
void update_bypass(Session& session, const Event& event);

bool is_bypassed(const Session& session, const Event& event);

}  // namespace ccguard
