#include "sim/check/waivers.hpp"

#include <algorithm>

namespace ccsim {
namespace {

bool is_typed(const GateCall& call) {
  const bool is_prompt = call.hook == Hook::prompt || call.hook == Hook::mod_prompt;
  return call.hook == Hook::mod_command || (is_prompt && call.author == Author::person);
}

}  // namespace

void Waivers::on_incident(const Incident& incident) {
  const Act act = incident.act;
  if (act == Act::off || act == Act::on) off_ = act == Act::off;
  uninstalled_ |= act == Act::uninstall;
  if (act == Act::resume || act == Act::forget) snoozes_ = {};
  if (act == Act::snooze) last_snooze_was_plain_ = incident.length == 0s;
  // Whatever saves the state, or moves the time, may end a lift.
  lift_.earliest = {};
  if (act == Act::lose_state || act == Act::tear_state) {
    state_was_damaged_ = true;
    for (TimeBounds& ends : snoozes_.values) ends.earliest = {};
    for (auto& [session, bypass] : bypasses_) bypass.may_be_lost = true;
  }
}

void Waivers::snooze(Window window, TimeBounds ends, bool is_sure) {
  TimeBounds& known = snoozes_[window];
  known = {is_sure ? ends.earliest : std::min(known.earliest, ends.earliest),
           std::max(known.latest, ends.latest)};
}

void Waivers::on_gate(const GateCall& call, bool faulted) {
  if (is_typed(call) && call.bypass) bypasses_.try_emplace(call.session);
  if (faulted && call.hook == Hook::agent_start) missed_starts_.insert(call.session);
  if (faulted && had_bypass(call.session)) bypasses_[call.session] = {true, true};
}

Certainty Waivers::snoozed(Window window, Instant now) const {
  if (now < std::max(snoozes_[window].earliest, lift_.earliest)) return Certainty::yes;
  return now < std::max(snoozes_[window].latest, lift_.latest) ? Certainty::maybe : Certainty::no;
}

Certainty Waivers::bypassed(const GateCall& call) const {
  if (is_typed(call)) return call.bypass ? Certainty::yes : Certainty::no;
  const auto found = bypasses_.find(call.session);
  if (found == bypasses_.end()) return call.bypassed;
  // Without the mod, only the record of its start tells that an agent is older than the bypass.
  const bool age_may_be_lost = state_was_damaged_ || missed_starts_.contains(call.session);
  if (!call.mod && call.in_agent() && age_may_be_lost) return Certainty::maybe;
  const Bypass& bypass = found->second;
  const bool is_shaken = call.bypassed == Certainty::yes ? bypass.may_be_lost : bypass.may_linger;
  return is_shaken ? Certainty::maybe : call.bypassed;
}

}  // namespace ccsim
