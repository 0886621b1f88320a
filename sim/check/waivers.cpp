#include "sim/check/waivers.hpp"

#include <algorithm>

namespace ccsim {

void Waivers::on_incident(const Incident& incident, Instant now,
                          const PerWindow<bool>& surely_over) {
  const Act act = incident.act;
  if (act == Act::off || act == Act::on) off_ = act == Act::off;
  if (act == Act::resume || act == Act::forget) snoozes_ = {};
  if (act == Act::snooze) {
    const Instant end = now + incident.length;
    for (const Window window : plan_windows) {
      Snooze& snooze = snoozes_[window];
      snooze = {surely_over[window] ? end : std::min(snooze.surely_until, end),
                std::max(snooze.maybe_until, end)};
    }
  }
  if (act == Act::lose_state || act == Act::tear_state) {
    for (Snooze& snooze : snoozes_.values) snooze.surely_until = {};
    for (auto& [session, bypass] : bypasses_) bypass.sure_turn.reset();
  }
}

void Waivers::on_prompt(const GateCall& call, bool faulted) {
  Bypass& bypass = bypasses_[call.session];
  if (bypass.sure_turn != call.turn) bypass.sure_turn.reset();
  if (!faulted) std::erase_if(bypass.possible_turns, [&](int turn) { return turn != call.turn; });
  if (call.author != Author::person || !call.bypass) return;
  bypass.possible_turns.insert(call.turn);
  if (!faulted) bypass.sure_turn = call.turn;
}

Certainty Waivers::snoozed(Window window, Instant now) const {
  if (now < snoozes_[window].surely_until) return Certainty::yes;
  return now < snoozes_[window].maybe_until ? Certainty::maybe : Certainty::no;
}

Certainty Waivers::bypassed(const GateCall& call) const {
  if (call.hook == Hook::prompt && call.author == Author::person) {
    return call.bypass ? Certainty::yes : Certainty::no;
  }
  const auto found = bypasses_.find(call.session);
  if (found == bypasses_.end() || found->second.possible_turns.empty()) return Certainty::no;
  const Bypass& bypass = found->second;
  const bool names_no_turn = call.hook == Hook::spawn;
  if (bypass.sure_turn && (names_no_turn || bypass.sure_turn == call.turn)) return Certainty::yes;
  return names_no_turn || bypass.possible_turns.contains(call.turn) ? Certainty::maybe
                                                                    : Certainty::no;
}

}  // namespace ccsim
