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
  if (act == Act::resume || act == Act::forget) {
    std::erase_if(snoozes_, [&](const Snooze& each) {
      return !incident.session || each.session == incident.session;
    });
  }
  if (act == Act::snooze) last_snooze_was_plain_ = incident.length == 0s;
  // Whatever saves the state, or moves the time, may end a lift.
  lift_.earliest = {};
  if (act == Act::lose_state || act == Act::tear_state) {
    state_was_damaged_ = true;
    for (Snooze& each : snoozes_) each.ends.earliest = {};
    for (auto& [session, bypass] : bypasses_) bypass.may_be_lost = true;
  }
}

void Waivers::snooze(Snooze made, bool is_sure, Instant now) {
  // Those that are over may be dropped, and then stay so if the clock goes back.
  for (Snooze& each : snoozes_) {
    if (each.ends.earliest <= now) each.ends.earliest = {};
  }
  auto known = std::ranges::find_if(snoozes_, [&](const Snooze& each) {
    return each.window == made.window && each.session == made.session;
  });
  if (known == snoozes_.end()) known = snoozes_.insert(known, {made.window, made.session});
  made.ends.latest = std::max(made.ends.latest, known->ends.latest);
  if (!is_sure) {
    // It may or may not have taken the place of the last.
    made.ends.earliest =
        made.up_to || known->up_to ? Instant{} : std::min(made.ends.earliest, known->ends.earliest);
    made.lifts_threshold = known->lifts_threshold;
  }
  *known = made;
}

void Waivers::on_gate(const GateCall& call, bool faulted) {
  if (is_typed(call) && call.bypass) bypasses_.try_emplace(call.session);
  if (faulted && call.hook == Hook::agent_start) missed_starts_.insert(call.session);
  if (faulted && had_bypass(call.session)) bypasses_[call.session] = {true, true};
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
