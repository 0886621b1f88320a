#include "sim/check/checker.hpp"

#include <algorithm>

#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

/// The state and the status lines' cache, each with a draft and a lock; the config, the off switch,
/// and two generations of two logs.
constexpr std::size_t most_files = 12;

/// A person has typed the work and is there to see a stop.
bool is_for_a_stop(const GateCall& call, Mode mode) {
  return mode == Mode::stop && call.attended() && !call.in_agent() && call.author == Author::person;
}

/// Whether a pass here lets a request go, with no later gate that could keep it back as well.
bool is_checkpoint(const GateCall& call, Mode mode) {
  if (!call.mod) {
    return call.in_agent() ? call.hook != Hook::after_batch : !is_after_tool(call.hook);
  }
  if (call.hook == Hook::mod_tool) return call.tool == Tool::fetch;
  // Only the hook's refusal gives a typed prompt back.
  return is_mod_event(call.hook) || (call.hook == Hook::prompt && is_for_a_stop(call, mode));
}

bool only_informs(const GateCall& call) {
  return call.hook == Hook::agent_start || call.hook == Hook::mod_prompt ||
         call.hook == Hook::mod_turn_end || call.hook == Hook::session_end ||
         (call.hook == Hook::mod_command && call.typed == TurnKind::command);
}

}  // namespace

Checker::Checker(World& world, std::optional<Invariant> only)
    : world_{world},
      only_{only},
      has_budget_{world.scenario.has_budget()},
      oracles_(all_payers.size(), ReadingOracle{world.probes}),
      sightings_{world.scenario},
      feed_{world},
      auditor_{world.scenario, 0s, only} {}

void Checker::demand(bool holds, Invariant invariant, std::string_view otherwise) {
  if (holds || violation_ || only_.value_or(invariant) != invariant) return;
  violation_ = Violation{invariant, std::string{otherwise}};
  world_.note("check", "VIOLATION of {}: {}", name_of(invariant), otherwise);
  world_.halted = true;
}

void Checker::heed_auditor() {
  if (const auto& found = auditor_.violation()) demand(false, found->invariant, found->detail);
}

ReadingOracle::Question Checker::question(Window window, Instant confirmed_since,
                                          Certainty background) const {
  return {window, &world_.settings, world_.now(), confirmed_since, background};
}

Certainty Checker::background(const GateCall& call) {
  if (!call.is_background()) return Certainty::no;
  return call.shows_background() ? Certainty::yes : Certainty::maybe;
}

Intervention Checker::intervention(const GateCall& call) const {
  return feed_.intervention(call, sightings_.sole_payer().has_value());
}

/// Held work brings nothing that could refresh a reading, so none grows older during a hold.
Instant Checker::aged_to(const GateStep& step) const {
  return std::min(step.held_since.value_or(world_.now()), world_.now());
}

const SessionPlan& Checker::plan_of(int session) const {
  return world_.scenario.sessions[static_cast<std::size_t>(place_of(world_.scenario, session))];
}

bool Checker::is_switched_off() const {
  return waivers_.off() || world_.settings.mode == Mode::observe;
}

const ReadingOracle& Checker::oracle_of(Payer payer) const {
  return oracles_.at(static_cast<std::size_t>(payer));
}

/// Whether the reading that a session is judged by is valid, live, and at or over its threshold.
Certainty Checker::is_over(int session, const ReadingOracle::Question& question) const {
  if (const auto payer = sightings_.sole_payer()) {
    if (oracle_of(*payer).must_be_over(question)) return Certainty::yes;
    return oracle_of(*payer).may_be_over(question) ? Certainty::maybe : Certainty::no;
  }
  if (!sightings_.shows_over(question)) return Certainty::no;
  const bool must =
      sightings_.is_bound(session, question) && oracle_of(payer_of(session)).must_be_over(question);
  return must ? Certainty::yes : Certainty::maybe;
}

/// A snooze need not reach a login that it did not know. The auditor says how far a narrow one may
/// go.
Certainty Checker::snoozed(int session, const ReadingOracle::Question& question) const {
  Certainty most = waivers_.lifted(world_.now());
  for (const Waivers::Snooze& each : waivers_.snoozes()) {
    if (!each.reaches(question.window, session)) continue;
    auto beyond = question;
    beyond.lifted_to = each.up_to.value_or(0_pct);
    if (!each.lifts_threshold) beyond.background = Certainty::no;
    const bool is_enough = each.is_whole() || is_over(session, beyond) == Certainty::no;
    most = std::max(most, std::min(each.ends.lasts(world_.now()),
                                   is_enough ? Certainty::yes : Certainty::maybe));
  }
  return std::min(most, sightings_.sole_payer() ? Certainty::yes : Certainty::maybe);
}

/// Whether a budget may be in the session's way. The auditor says when one must be.
bool Checker::may_have_spent(int session, Bar bar) const {
  return has_budget_ && std::ranges::any_of(all_windows, [&](Window window) {
           const auto lifts = [&](const Waivers::Snooze& each) {
             return bar == Bar::budget && each.reaches(window, session) && !each.up_to &&
                    each.ends.lasts(world_.now()) == Certainty::yes && sightings_.sole_payer();
           };
           return auditor_.may_have_spent(place_of(world_.scenario, session), bar, window,
                                          world_.true_now()) &&
                  std::ranges::none_of(waivers_.snoozes(), lifts);
         });
}

bool Checker::may_have_spent(int session) const {
  return may_have_spent(session, Bar::budget) || may_have_spent(session, Bar::batch_budget);
}

/// Whether some limit is reached, and not snoozed.
Certainty Checker::breach(int session, Certainty background, Instant age_at) const {
  Certainty most = may_have_spent(session) ? Certainty::maybe : Certainty::no;
  for (const Window window : all_windows) {
    const auto asked = question(window, age_at - world_.settings.max_age, background);
    const Certainty lifted = snoozed(session, asked);
    if (lifted == Certainty::yes) continue;
    const Certainty over = is_over(session, asked);
    most = std::max(most, lifted == Certainty::no ? over : std::min(over, Certainty::maybe));
  }
  return most;
}

Certainty Checker::exemption(const GateCall& call, bool faulted) const {
  const Payer payer = payer_of(call.session);
  const Mode mode = world_.settings.mode;
  if (is_switched_off() || payer == Payer::api_key || call.tool == Tool::wakeup ||
      only_informs(call)) {
    return Certainty::yes;
  }
  // A key or a token in the environment is believed until the session's limits belie it.
  const bool shows_a_key = call.credential == Credential::declined_key || payer == Payer::gateway;
  const bool is_known_to_pay = shows_a_key ? oracle_of(payer).surely_had_limits(call.session)
                                           : oracle_of(payer).surely_subscribed(call.session);
  const bool in_doubt = faulted || !is_checkpoint(call, mode) || !is_known_to_pay;
  return std::max(waivers_.bypassed(call), in_doubt ? Certainty::maybe : Certainty::no);
}

void Checker::on_gate(const GateStep& step) {
  waivers_.on_gate(step.call, step.faulted);
  const Certainty over = breach(step.call.session, background(step.call), aged_to(step));
  const Certainty exempt = exemption(step.call, step.faulted);
  world_.probes.hit("io_gate_failed_over_threshold", step.faulted && over == Certainty::yes);
  // A gate that ends its run holds until it is killed.
  if (step.reply ? step.reply->terminates : !step.held_since) ++holds_begun_;

  notice_may_be_lost_ |= step.faulted;
  if (step.reply && step.reply->passes()) {
    check_notices(NoticeCause::no_block);
    feed_.note_pass(step.call);
    count_passes(step, over);
    return check_pass(step, over, exempt);
  }
  const Intervention work = intervention(step.call);
  auditor_.on_kept_back(work);
  heed_auditor();
  // A wait for other requests is no block, and a batch's runner tells of its budget.
  const bool is_new = !step.held_since && step.call.hook != Hook::mod_side_request &&
                      !auditor_.may_be_queued(work) &&
                      !may_have_spent(step.call.session, Bar::batch_budget);
  check_notices(is_new ? NoticeCause::new_block : NoticeCause::lasting_block);
  count_blocks(step);
  check_cause(step, over, exempt);
  if (step.reply && !step.reply->terminates) return check_stop(step);
  check_hold_or_end(step);
}

void Checker::check_pass(const GateStep& step, Certainty over, Certainty exempt) {
  const Reply reply = step.reply.value_or(Reply{});
  const bool may_speak = world_.settings.wind_down && !is_switched_off() &&
                         waivers_.bypassed(step.call) != Certainty::yes;
  demand(reply.winds_down ? may_speak : reply.bytes == 0, Invariant::silent_pass,
         "the gate passed, but wrote something");
  if (reply.winds_down) {
    auditor_.on_wind_down(intervention(step.call));
    heed_auditor();
  }
  const bool is_right = over != Certainty::yes || exempt != Certainty::no;
  demand(is_right || !waivers_.had_bypass(step.call.session), Invariant::bypass_scope,
         "over the threshold, the gate passed work that is no part of the session's bypass");
  demand(is_right, Invariant::blocks_when_over,
         "the gate passed a valid, live reading at or over the threshold");
}

void Checker::check_cause(const GateStep& step, Certainty over, Certainty exempt) {
  const GateCall& call = step.call;
  const Payer payer = payer_of(call.session);
  const Invariant needs_cause = step.held_since ? Invariant::holds_end : Invariant::fail_open;
  demand(over != Certainty::no, needs_cause,
         "the gate blocked with no valid, live reading at or over the threshold");
  demand(waivers_.bypassed(call) != Certainty::yes, Invariant::bypass_scope,
         "the gate blocked work that a bypass covers");

  const bool is_spent = may_have_spent(call.session);
  bool own_is_over = is_spent;
  bool unmoved_is_over = is_spent;
  for (const Window window : all_windows) {
    const auto asked = question(window, aged_to(step) - world_.settings.max_age, background(call));
    own_is_over |= sightings_.shows_over(asked, payer);
    unmoved_is_over |= sightings_.still_shows_over(asked) ||
                       sightings_.has_just_heard_over(call.session, asked, world_.settings.max_age);
  }
  const bool is_known = payer == Payer::api_key || sightings_.is_placed(call.session, world_.now());
  demand(own_is_over || !is_known, Invariant::own_readings,
         "the gate blocked a session on the reading of another login or payer");
  demand(unmoved_is_over || over == Certainty::no, Invariant::no_lockout,
         "the gate blocked on a reading whose reset a later response has shown to have moved");
  demand(exempt != Certainty::yes, needs_cause, "the gate blocked work that is exempt");

  const bool is_truly_over = std::ranges::any_of(all_payers, [&](Payer each) {
    if (!sightings_.has_shown(each)) return false;
    const Readings usage = world_.provider(each).usage(world_.true_now());
    return std::ranges::any_of(all_windows, [&](Window window) {
      const ReadingOracle::Question asked{
          window, &world_.settings, world_.true_now(), {}, background(call)};
      return usage[window] && asked.may_be_over(*usage[window]);
    });
  });
  demand(!readings_were_true_ || is_truly_over || is_spent, Invariant::clear_after_reset,
         "the gate blocked while the account was under its thresholds");
}

/// Where a stop loses work, that invariant says so better.
void Checker::check_stop(const GateStep& step) {
  const GateCall& call = step.call;
  const Reply reply = step.reply.value_or(Reply{});
  if (call.attended() && !call.in_agent() && call.hook != Hook::mod_side_request) {
    demand(world_.settings.mode != Mode::wait, Invariant::right_remedy,
           "the gate stopped a turn in mode wait");
  }
  const bool is_the_clients = call.author == Author::report || call.author == Author::continuation;
  demand(call.hook != Hook::mod_step || call.in_agent() || !is_the_clients, Invariant::right_remedy,
         "the gate stopped a turn that nobody had typed");
  demand(call.hook != Hook::before_tool || (reply.refuses && reply.stops), Invariant::right_remedy,
         "the gate did not both deny the tool and end the turn");
}

/// Whether some window will still be over when the hold has lasted for `max_hold`.
Certainty Checker::outlasts_max_hold(const GateStep& step) const {
  const GateCall& call = step.call;
  const GuardPlan& settings = world_.settings;
  const Instant began = step.held_since.value_or(world_.now());
  Certainty too_long = may_have_spent(call.session) ? Certainty::maybe : Certainty::no;
  for (const Window window : all_windows) {
    const auto now = question(window, aged_to(step) - settings.max_age, background(call));
    auto at_limit = now;
    at_limit.now = std::max(now.now, began + settings.max_hold);
    const bool is_sure = snoozed(call.session, now) == Certainty::no && sightings_.sole_payer() &&
                         is_over(call.session, now) == Certainty::yes;
    too_long = std::max(too_long, std::min(is_over(call.session, at_limit),
                                           is_sure ? Certainty::yes : Certainty::maybe));
  }
  return too_long;
}

void Checker::check_hold_or_end(const GateStep& step) {
  const GateCall& call = step.call;
  const GuardPlan& settings = world_.settings;
  const bool has_limit = call.kind == SessionKind::headless &&
                         (settings.mode != Mode::wait || settings.sets_max_hold());
  const Certainty too_long = has_limit ? outlasts_max_hold(step) : Certainty::no;
  if (step.reply || step.awaits_idle) {
    demand(too_long != Certainty::no, Invariant::right_remedy,
           "the gate ended a run that could have waited");
    return;
  }
  demand(too_long != Certainty::yes, Invariant::right_remedy,
         "an unattended run is held past max_hold");
  demand(call.hook != Hook::mod_step || !is_for_a_stop(call, settings.mode) ||
             call.typed == TurnKind::loop || auditor_.may_be_queued(intervention(call)),
         Invariant::right_remedy, "the gate held a turn that a person had typed, in mode stop");
}

void Checker::on_sensor(const SensorCall& call, const std::optional<Display>& shown, bool faulted) {
  for (ReadingOracle& oracle : oracles_) oracle.overhear(world_.now());
  oracles_.at(static_cast<std::size_t>(payer_of(call.session)))
      .deliver(call, world_.now(), faulted);
  sightings_.deliver(call, world_.now(), faulted);
  if (const auto arrival = feed_.arrival(call, faulted)) auditor_.on_arrival(*arrival);
  notice_may_be_lost_ |= faulted;
  check_notices(NoticeCause::no_block);
  if (shown && !faulted) check_display(call, *shown);
}

void Checker::on_wait(int session, bool was_told_why) {
  auditor_.on_wait({place_of(world_.scenario, session), was_told_why});
  heed_auditor();
}

void Checker::on_request(const RequestSeen& request) {
  demand(!request.turn_was_blocked, Invariant::no_call_when_blocked,
         "the API counted a request of a turn that the gate had blocked");
}

std::string_view Checker::on_charge(const RequestSeen& request, const Readings& usage) {
  const auto excuse =
      auditor_.on_request(feed_.paid_request(request, usage, waivers_.bypassed(request.by)));
  heed_auditor();
  return excuse ? name_of(*excuse) : "";
}

void Checker::on_clear(int session) {
  auditor_.on_clear(session);
}

void Checker::take_snooze(const Incident& command, bool faulted) {
  const Duration length = command.length;
  const Instant now = world_.now();
  const auto payer = sightings_.sole_payer();
  for (const Window window : all_windows) {
    const auto must_be_over = [&](Certainty background) {
      return !faulted && payer &&
             oracle_of(*payer).must_be_over(question(window, Instant{}, background));
    };
    const TimeBounds ends =
        length > 0s ? TimeBounds{now + length, now + length} : sightings_.open_resets(window, now);
    Waivers::Snooze made{window, command.session, ends,
                         command.points() || must_be_over(Certainty::no)};
    if (command.points()) {
      made.up_to = oracle_of(payer.value_or(Payer{})).least_used(window) + command.percent;
    }
    waivers_.snooze(made, must_be_over(Certainty::yes), now);
  }
  const Duration lift = world_.settings.longest_lift(length);
  if (faulted && command.is_for_all_work()) {
    waivers_.lift({now + std::min(lift, world_.disk_full_for()), now + lift});
  }
}

void Checker::on_incident(const Incident& incident, bool faulted) {
  if (incident.act == Act::status) return check_answers();
  Incident by_place = incident;
  if (incident.session) by_place.session = place_of(world_.scenario, *incident.session);
  auditor_.on_incident(by_place, world_.true_now(), world_.true_now());
  waivers_.on_incident(incident);
  if (incident.act == Act::snooze) take_snooze(incident, faulted);

  const Act act = incident.act;
  const bool damages = act == Act::lose_state || act == Act::tear_state;
  for (ReadingOracle& oracle : oracles_) {
    if (act == Act::forget) oracle.forget();
    if (damages) oracle.damage();
    if (act == Act::clock_jump) oracle.clock_jumped();
  }
  if (damages) feed_.damage();
  notice_may_be_lost_ |= damages || faulted;
  check_notices(NoticeCause::no_block);
  if (damages || act == Act::forget || act == Act::clock_jump) sightings_.disturb();
  if (act == Act::drop || act == Act::move_reset || act == Act::clock_jump) {
    readings_were_true_ = false;
  }
}

void Checker::on_lost_work(std::string_view what) {
  demand(false, Invariant::no_lost_work, what);
}

void Checker::on_dropped_tool(std::string_view tool) {
  auditor_.on_dropped_tool(tool);
  heed_auditor();
}

void Checker::on_stall(bool during_hold) {
  demand(!during_hold, Invariant::no_stall_from_hold, "an agent was restarted while it was held");
}

void Checker::on_end(bool finished) {
  demand(finished, Invariant::holds_end, "work was still waiting at the end of the world");
  auto end = world_.outcome.turns.begin();
  std::size_t most_records = holds_begun_ + world_.scenario.sessions.size();
  for (const SessionPlan& session : world_.scenario.sessions) {
    for (const TurnPlan& turn : session.turns) {
      if (turn.kind == TurnKind::clear) ++most_records;
      const bool persists =
          turn.when_blocked != WhenBlocked::give_up && is_attended(session.kind) && turn.ticks == 0;
      demand(*end++ == TurnEnd::answered || !persists, Invariant::progress,
             "a turn was never answered, though its user kept trying");
    }
  }
  const Footprint kept = world_.guard.footprint();
  demand(kept.files <= most_files && kept.records <= most_records, Invariant::bounded_state,
         "the guard keeps more than a record for each session and hold, or too many files");
}

bool Checker::wants_comparison() const {
  const bool has_intervened = world_.measures.stops + world_.measures.holds > 0;
  return !violation_ && has_intervened &&
         only_.value_or(Invariant::same_results) == Invariant::same_results &&
         auditor_.can_compare(world_.outcome);
}

void Checker::compare(const Outcome& unguarded) {
  world_.probes.hit("results_compared");
  auditor_.on_end(world_.outcome, unguarded);
  heed_auditor();
}

}  // namespace ccsim
