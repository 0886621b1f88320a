// The rare situations that only the checker can recognize.
#include "sim/check/checker.hpp"

namespace ccsim {

void Checker::count_passes(const GateStep& step, Certainty over) {
  Probes& probes = world_.probes;
  const GateCall& call = step.call;
  if (over == Certainty::yes && waivers_.bypassed(call) == Certainty::yes) {
    probes.hit("bypass_over_threshold");
    probes.hit("bypass_outlives_its_turn", call.in_agent() && call.author != Author::person);
    probes.hit("bypassed_report_answered", !call.in_agent() && call.author == Author::report);
  }
  probes.hit("key_helper_passes",
             over == Certainty::yes && call.credential == Credential::key_helper);
  count_room(step, true);
  const bool is_placed = sightings_.is_placed(call.session, world_.now());
  for (const Window window : all_windows) {
    const auto ever = question(window, Instant{});
    if (!sightings_.shows_over(ever)) continue;
    probes.hit("other_login_passes",
               is_placed && !sightings_.shows_over(ever, payer_of(call.session)));
    probes.hit("moved_reset_passes", !sightings_.still_shows_over(ever));
    if (is_over(call.session, ever) != Certainty::yes) continue;
    const bool lifted = snoozed(call.session, ever) == Certainty::yes;
    probes.hit("snoozed_reading_passes", lifted);
    probes.hit("plain_snooze_passes", lifted && waivers_.last_snooze_was_plain());
    probes.hit("io_lift_passes", waivers_.lifted(world_.now()) == Certainty::yes);
    probes.hit("stale_reading_passes", !lifted && over == Certainty::no);
    probes.hit("hold_ends_before_reset", step.held_since.has_value());
  }
}

void Checker::count_blocks(const GateStep& step) {
  Probes& probes = world_.probes;
  const GateCall& call = step.call;
  probes.hit("hold_outlasts_max_age",
             step.held_since && !step.reply &&
                 breach(call.session, background(call), world_.now()) == Certainty::no);
  count_room(step, false);
  const GuardPlan& settings = world_.settings;
  if (settings.pace || settings.project[Window::five_hour]) {
    const Readings usage = world_.provider(payer_of(call.session)).usage(world_.true_now());
    const auto is_over_short_of = [&](Window window, Percent full) {
      return usage[window] && usage[window]->used < full &&
             settings.is_over(window, *usage[window], world_.true_now());
    };
    probes.hit("pace_blocks", is_over_short_of(Window::seven_day, settings.seven_day));
    probes.hit("project_threshold_blocks", is_over_short_of(Window::five_hour, settings.five_hour));
  }
  probes.hit("declined_key_blocked", call.credential == Credential::declined_key);
  probes.hit("spend_limit_blocks", call.credential == Credential::gateway);
  probes.hit("older_agent_held_beside_bypass",
             call.in_agent() && waivers_.had_bypass(call.session));
}

void Checker::count_room(const GateStep& step, bool passes) {
  Probes& probes = world_.probes;
  const GateCall& call = step.call;
  const GuardPlan& settings = world_.settings;
  const auto over = [&](Certainty background) {
    return breach(call.session, background, aged_to(step));
  };
  if (call.hook != Hook::mod_step || is_switched_off() || call.bypassed != Certainty::no) return;
  if (settings.headroom > 0_pct && over(Certainty::no) == Certainty::no &&
      over(Certainty::yes) == Certainty::yes) {
    probes.hit("headroom_holds", !passes);
    probes.hit("person_passes_in_headroom", passes && !call.is_background());
  }
  if (settings.release && step.held_since) {
    const Readings usage = world_.provider(payer_of(call.session)).usage(world_.true_now());
    const auto& hours = usage[Window::five_hour];
    const bool is_in_reserve = hours && hours->used >= settings.threshold(Window::five_hour) &&
                               !settings.is_over(Window::five_hour, *hours, world_.true_now());
    probes.hit("release_ends_hold", is_in_reserve && passes);
    probes.hit("release_queues",
               is_in_reserve && !passes && auditor_.may_be_queued(intervention(call)));
  }
  if (passes) return;
  if (has_budget_ &&
      !sightings_.shows_over(question(Window::five_hour, Instant{}, Certainty::yes)) &&
      !sightings_.shows_over(question(Window::seven_day, Instant{}, Certainty::yes))) {
    probes.hit(call.batch ? Probe{"shared_budget_blocks"} : Probe{"budget_blocks"});
  }
  for (const Waivers::Snooze& each : waivers_.snoozes()) {
    if (each.ends.lasts(world_.now()) != Certainty::yes) continue;
    const bool reaches = each.reaches(each.window, call.session);
    probes.hit("snooze_leaves_other_session", !reaches);
    probes.hit("snoozed_points_run_out", reaches && each.up_to);
  }
}

}  // namespace ccsim
