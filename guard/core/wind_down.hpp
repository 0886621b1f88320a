#pragma once

#include <cstddef>
#include <optional>

#include "guard/core/breach.hpp"

// Shortly before a stop, the main loop and each agent are told once to finish and save.
namespace ccguard {

/// For one session. Past this many, the oldest is forgotten.
inline constexpr std::size_t max_wound_down = 256;

/// What the event's loop is to be told of now, for work that passes.
std::optional<WoundDown> due_wind_down(const Account& account, const Session& session,
                                       const Settings& settings, const Event& event, Instant now);

void note_wind_down(Session& session, const WoundDown& told, Instant now);

}  // namespace ccguard
