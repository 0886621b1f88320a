#include "sim/check/checker.hpp"

#include <algorithm>

#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

/// State and its temporary twin, lock, config, off switch, and two generations of two logs.
constexpr std::size_t most_files = 9;

/// The last hook before a request, or the one that keeps a tool from running.
bool is_checkpoint(const GateCall& call) {
  return call.hook != (call.agent == 0 ? Hook::after_tool : Hook::after_batch);
}

}  // namespace

void Checker::demand(bool holds, Invariant invariant, std::string_view otherwise) {
  if (holds || violation_ || only_.value_or(invariant) != invariant) return;
  violation_ = Violation{invariant, std::string{otherwise}};
  world_.note("check", "VIOLATION of {}: {}", name_of(invariant), otherwise);
  world_.halted = true;
}

ReadingOracle::Question Checker::question(Window window, Instant confirmed_since) const {
  return {window, world_.settings.threshold(window), world_.now(), confirmed_since};
}

/// Whether the guard has a valid, live reading at or over a threshold that is not snoozed.
Certainty Checker::breach(Instant aged_to) const {
  Certainty most = Certainty::no;
  for (const Window window : plan_windows) {
    const auto asked = question(window, aged_to - world_.settings.max_age);
    const Certainty snoozed = waivers_.snoozed(window, world_.now());
    if (snoozed == Certainty::no && oracle_.must_be_over(asked)) return Certainty::yes;
    if (snoozed != Certainty::yes && oracle_.may_be_over(asked)) most = Certainty::maybe;
  }
  return most;
}

Certainty Checker::exemption(const GateStep& step) const {
  const GateCall& call = step.call;
  if (waivers_.off() || world_.settings.mode == Mode::observe || call.api_key || call.wakeup) {
    return Certainty::yes;
  }
  const bool in_doubt =
      step.faulted || !is_checkpoint(call) || !oracle_.surely_subscribed(call.session);
  return std::max(waivers_.bypassed(call), in_doubt ? Certainty::maybe : Certainty::no);
}

void Checker::on_gate(const GateStep& step) {
  if (step.call.hook == Hook::prompt && !step.held_since) {
    waivers_.on_prompt(step.call, step.faulted);
  }
  const Certainty over = breach(step.held_since.value_or(world_.now()));
  const Certainty exempt = exemption(step);
  count_rarities(step, over);
  if (waivers_.bypassed(step.call) != Certainty::no) last_bypass_ = world_.now();
  if (!step.reply && !step.held_since) ++holds_begun_;

  if (step.reply && step.reply->passes()) {
    demand(step.reply->bytes == 0, Invariant::silent_pass, "the gate passed, but wrote something");
    demand(over != Certainty::yes || exempt != Certainty::no, Invariant::blocks_when_over,
           "the gate passed a valid, live reading at or over the threshold");
    return;
  }
  const Invariant needs_cause = step.held_since ? Invariant::holds_end : Invariant::fail_open;
  demand(over != Certainty::no, needs_cause,
         "the gate blocked with no valid, live reading at or over the threshold");
  demand(exempt != Certainty::yes, needs_cause, "the gate blocked work that is exempt");
  demand(!readings_were_true_ || world_.provider.is_over(world_.settings, world_.true_now()),
         Invariant::clear_after_reset,
         "the gate blocked while the account was under its thresholds");
  check_remedy(step);
}

void Checker::check_remedy(const GateStep& step) {
  const GateCall& call = step.call;
  if (step.reply && !step.reply->terminates) {
    // Where a stop loses work, that invariant says so better.
    const bool may_stop = world_.settings.mode != Mode::wait || call.agent != 0 || !call.attended;
    demand(may_stop, Invariant::right_remedy, "the gate stopped a turn in mode wait");
    demand(call.hook != Hook::before_tool || (step.reply->refuses && step.reply->stops),
           Invariant::right_remedy, "the gate did not both deny the tool and end the turn");
    return;
  }
  const Instant began = step.held_since.value_or(world_.now());
  bool may_be_too_long = false;
  bool must_be_too_long = false;
  for (const Window window : plan_windows) {
    const auto now = question(window, began - world_.settings.max_age);
    auto at_limit = now;
    at_limit.now = std::max(now.now, began + world_.settings.max_hold);
    may_be_too_long |= oracle_.may_be_over(at_limit);
    must_be_too_long |= waivers_.snoozed(window, now.now) == Certainty::no &&
                        oracle_.must_be_over(now) && oracle_.must_be_over(at_limit);
  }
  if (step.reply) {
    demand(!call.attended && may_be_too_long, Invariant::right_remedy,
           "the gate ended a run that could have waited");
  } else {
    demand(call.attended || !must_be_too_long, Invariant::right_remedy,
           "an unattended run is held past max_hold");
  }
}

void Checker::count_rarities(const GateStep& step, Certainty over) {
  Probes& probes = world_.probes;
  const Instant now = world_.now();
  probes.hit("io_gate_failed_over_threshold", step.faulted && over == Certainty::yes);
  probes.hit("bypass_over_threshold",
             over == Certainty::yes && waivers_.bypassed(step.call) == Certainty::yes);
  probes.hit("hold_outlasts_max_age",
             step.held_since && !step.reply && breach(now) == Certainty::no);
  if (!step.reply || !step.reply->passes()) return;
  for (const Window window : plan_windows) {
    if (!oracle_.must_be_over(question(window, Instant{}))) continue;
    const bool snoozed = waivers_.snoozed(window, now) == Certainty::yes;
    probes.hit("snoozed_reading_passes", snoozed);
    probes.hit("stale_reading_passes", !snoozed && over == Certainty::no);
    probes.hit("hold_ends_before_reset", step.held_since.has_value());
  }
}

void Checker::on_sensor(const SensorCall& call, bool faulted) {
  oracle_.deliver(call, world_.now(), faulted);
  overshoot_.on_sensor(call);
}

void Checker::on_request(const RequestSeen& request) {
  demand(!request.turn_was_blocked, Invariant::no_call_when_blocked,
         "the API counted a request of a turn that the gate had blocked");
  const bool bound = request.gated && last_bypass_ != world_.now() &&
                     !world_.scenario.sessions[static_cast<std::size_t>(request.session)].api_key;
  demand(!bound || !overshoot_.is_shut(), Invariant::bounded_overshoot,
         "a request was let go after the threshold had been seen");
}

void Checker::on_response(const Response& response, std::optional<Duration> lag) {
  world_.probes.hit("overshoot_bound_applies", overshoot_.is_shut());
  // A rejection adds no API time, so it may look like a repeat. Nothing can be spent then anyway.
  if (!world_.provider.wall_until(world_.true_now())) overshoot_.on_response(response, lag);
}

void Checker::on_incident(const Incident& incident) {
  PerWindow<bool> surely_over;
  for (const Window window : plan_windows) {
    surely_over[window] = oracle_.must_be_over(question(window, Instant{}));
  }
  waivers_.on_incident(incident, world_.now(), surely_over);
  overshoot_.on_incident();

  const Act act = incident.act;
  if (act == Act::forget) oracle_.forget();
  if (act == Act::lose_state || act == Act::tear_state) oracle_.damage();
  if (act == Act::clock_jump) oracle_.clock_jumped();
  if (act == Act::drop || act == Act::move_reset || act == Act::clock_jump) {
    readings_were_true_ = false;
  }
}

void Checker::on_lost_work(std::string_view what) {
  demand(false, Invariant::no_lost_work, what);
}

void Checker::on_stall(bool during_hold) {
  demand(!during_hold, Invariant::no_stall_from_hold, "an agent was restarted while it was held");
}

void Checker::on_end(bool finished) {
  demand(finished, Invariant::holds_end, "work was still waiting at the end of the world");
  auto end = world_.outcome.turns.begin();
  for (const SessionPlan& session : world_.scenario.sessions) {
    for (const TurnPlan& turn : session.turns) {
      const bool persists =
          turn.when_blocked != WhenBlocked::give_up && session.kind != SessionKind::headless;
      demand(*end++ == TurnEnd::answered || !persists, Invariant::progress,
             "a turn was never answered, though its user kept trying");
    }
  }
  const Footprint kept = world_.guard.footprint();
  const std::size_t most_records = world_.scenario.sessions.size() + holds_begun_;
  demand(kept.files <= most_files && kept.records <= most_records, Invariant::bounded_state,
         "the guard keeps more than a record for each session and hold, or too many files");
}

}  // namespace ccsim
