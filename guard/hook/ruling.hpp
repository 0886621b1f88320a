#pragma once

#include "guard/core/decision.hpp"
#include "guard/hook/holds.hpp"
#include "guard/hook/store.hpp"

// The one answer to whether work is kept back, for the gate and for whoever tells of it.
namespace ccguard {

struct Ruling : Decision {
  Account account;                ///< The one that the session is judged by.
  bool off_subscription = false;  ///< Known only where a window is over.
  bool lifted = false;            ///< The same.

  [[nodiscard]] bool keeps_back() const { return action != Action::pass; }
};

/// `decide`, with what only files can tell. Those are read only if work would be kept back.
Ruling rule_on(const Context& context, const State& state, Event event, Instant now);

/// The same for a display. A hold does not end because its reading has aged, so readings are
/// aged only up to `aged_to`, the start of the oldest hold.
struct Overview : Ruling {
  std::vector<Hold> holds;
  Instant aged_to;
  Event question;
  Session session;

  [[nodiscard]] Spender spender() const { return spender_of(session, question); }
};
Overview overview(const Context& context, const State& state, Event event, Instant now);

/// For a `script_event`. Like the gate, it takes doubt for a pass.
Ruling rule_on_script(const Context& context, Event event);

}  // namespace ccguard
