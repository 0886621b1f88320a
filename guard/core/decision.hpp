#pragma once

#include <cstdint>

#include "guard/core/breach.hpp"
#include "guard/core/event.hpp"

namespace ccguard {

enum class Action : std::uint8_t {
  pass,
  stop,     ///< Refuse the prompt, or end the turn.
  hold,     ///< Do not return yet.
  end_run,  ///< End an unattended run that would be held too long.
};

struct Decision {
  Action action = Action::pass;
  Action intended = Action::pass;  ///< Differs from `action` in mode `observe` alone.
  Breach breach;                   ///< The cause, unless `intended` is a pass.
};

/// Starts or ends a bypass. Call it with every event, before `decide`.
void note_turn(Session& session, const Event& event);

Decision decide(const Account& account, const Session& session, const Settings& settings,
                const Event& event, Instant now);

}  // namespace ccguard
