#pragma once

#include <cstdint>

#include "guard/core/breach.hpp"
#include "guard/core/event.hpp"

namespace ccguard {

enum class Action : std::uint8_t {
  pass,
  stop,     ///< Refuse the prompt, the command or the tool, or end the turn.
  hold,     ///< Do not return yet.
  end_run,  ///< End a headless run that would be held too long.
};

struct Decision {
  Action action = Action::pass;
  Action intended = Action::pass;  ///< Differs from `action` in mode `observe` alone.
  Breach breach;                   ///< The cause, unless `intended` is a pass.
  bool ends_when_idle = false;     ///< This hold lasts only until the work in hand is done.
  bool is_queued = false;  ///< This hold lasts only until other requests have been answered.

  // Of a pass:
  bool is_admitted = false;  ///< It goes out during a release, and is to be counted.
  std::optional<WoundDown> wind_down;

  /// If so, decide again as the only writer of the state, and call `note_pass`.
  [[nodiscard]] bool needs_record() const { return is_admitted || wind_down; }
};

/// What a session has reported outweighs the guess `billed_elsewhere`.
bool is_off_subscription(const Session& session, bool billed_elsewhere);

/// The one answer to whether work is kept back, and how. `account` is from `account_for`.
Decision decide(const Account& account, const Session& session, const Settings& settings,
                const Event& event, Instant now);

/// `account` is the one that was decided by, if it is stored.
void note_pass(Account* account, Session& session, const Event& event, const Decision& decision,
               Instant now);

/// False if `decide` gives a plain pass to any new work of any session, so that none need be read.
bool may_intervene(const Account& account, const Settings& settings, Instant now);

}  // namespace ccguard
