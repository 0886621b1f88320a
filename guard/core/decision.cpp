#include "guard/core/decision.hpp"

#include <algorithm>

#include "guard/core/bypass.hpp"
#include "guard/core/release.hpp"
#include "guard/core/wind_down.hpp"

namespace ccguard {
namespace {

/// A stop is for a person who has typed the work, and can type it again.
Action stop_or_hold(const Event& event, Mode mode) {
  const bool person_is_there = event.presence == Presence::attended && mode != Mode::wait &&
                               !event.in_agent() && !event.runs_by_itself;
  return person_is_there ? Action::stop : Action::hold;
}

/// The mod is asked before every request, so it keeps back nothing else.
Action action_of_mod(const Event& event, Mode mode) {
  const Action remedy = stop_or_hold(event, mode);
  switch (event.point) {
    case Point::request:
    case Point::command:
    case Point::manual_compaction:
      return remedy;
    case Point::side_request:
      return Action::stop;
    case Point::auto_compaction:
      // An agent's would stall if it waited here. It is left out, and its next request is held.
      return event.in_agent() ? Action::stop : Action::hold;
    case Point::before_tool:
      if (event.tool == ToolKind::plain) return Action::pass;
      // An agent that starts is held at its first request.
      return event.tool == ToolKind::asks_model || remedy == Action::stop ? remedy : Action::pass;
    default:
      return Action::pass;
  }
}

/// A stopped agent is recorded as finished with an empty result, so an agent is only ever held, and
/// only where the client does not count the wait as a stall.
Action action_of_hook(const Event& event, Mode mode) {
  if (event.in_agent()) {
    const bool off_the_stall_clock =
        event.point == Point::before_tool || event.point == Point::after_tool;
    return off_the_stall_clock ? Action::hold : Action::pass;
  }
  switch (event.point) {
    case Point::typed_prompt:
    case Point::before_tool:
    case Point::after_batch:
    case Point::manual_compaction:
      return stop_or_hold(event, mode);
    case Point::client_prompt:
    case Point::auto_compaction:
    case Point::script:
      return Action::hold;
    default:
      return Action::pass;
  }
}

Action action_for(const Event& event, Mode mode) {
  if (event.tool == ToolKind::winds_down) return Action::pass;
  if (event.asker == Asker::mod) return action_of_mod(event, mode);
  const Action action = action_of_hook(event, mode);
  if (event.asker == Asker::hook) return action;
  // Only a hook's refusal puts a prompt back in the input box.
  return event.point == Point::typed_prompt && action == Action::stop ? action : Action::pass;
}

/// Whoever chooses mode `wait` means to wait, unless they set a limit too.
bool is_too_long(Duration hold, const Settings& settings) {
  const bool has_limit =
      settings.mode.value != Mode::wait || settings.max_hold.origin != Origin::built_in;
  return has_limit && hold > settings.max_hold.value;
}

bool is_in_release(const Account& account, const Settings& settings, Instant now) {
  return std::ranges::any_of(all_windows, [&](Window window) {
    return is_released(window, account.windows[window], settings, now);
  });
}

/// Whether a pass lets out the one request that the event's loop has at a time.
bool lets_request_out(const Event& event) {
  return event.asker == Asker::mod &&
         (event.point == Point::request || event.point == Point::auto_compaction ||
          event.point == Point::manual_compaction || event.tool == ToolKind::asks_model);
}

/// For work that has reached no limit.
Decision decide_with_room(const Account& account, const Session& session, const Settings& settings,
                          const Event& event, Instant now) {
  if (settings.off.value || settings.mode.value == Mode::observe) return {};
  const bool is_counted = lets_request_out(event) && is_in_release(account, settings, now);
  if (is_bypassed(session, event)) return {.is_admitted = is_counted};
  if (is_counted) {
    Spender spender = spender_of(session, event);
    spender.in_flight = requests_in_flight(account, event, now);
    const Instant began = event.held_since.value_or(now);
    if (const auto breach = find_breach(account, settings, now, began, spender)) {
      const Action wait = action_of_mod(event, Mode::wait);
      return {.action = wait, .intended = wait, .breach = *breach, .is_queued = true};
    }
  }
  return {.is_admitted = is_counted,
          .wind_down = due_wind_down(account, session, settings, event, now)};
}

}  // namespace

bool is_off_subscription(const Session& session, bool billed_elsewhere) {
  return !session.had_limits && (session.had_response || billed_elsewhere);
}

Decision decide(const Account& account, const Session& session, const Settings& settings,
                const Event& event, Instant now) {
  const Instant began = event.held_since.value_or(now);
  if (is_off_subscription(session, event.billed_elsewhere)) return {};
  const auto breach = find_breach(account, settings, now, began, spender_of(session, event));
  if (!breach) return decide_with_room(account, session, settings, event, now);
  if (is_bypassed(session, event)) return {};

  Decision decision{.intended = action_for(event, settings.mode.value), .breach = *breach};
  if (decision.intended == Action::hold && event.presence == Presence::headless &&
      is_too_long(breach->until - began, settings)) {
    if (event.asker == Asker::mod && event.point == Point::before_tool) {
      decision.intended = Action::stop;  // The response's other tools run, and then the run ends.
    } else if (event.work_in_hand) {
      decision.ends_when_idle = true;
    } else {
      decision.intended = Action::end_run;
    }
  }
  if (settings.mode.value != Mode::observe) decision.action = decision.intended;
  return decision;
}

void note_pass(Account* account, Session& session, const Event& event, const Decision& decision,
               Instant now) {
  if (decision.is_admitted && account != nullptr) admit(*account, event, now);
  if (decision.wind_down) note_wind_down(session, *decision.wind_down, now);
}

bool may_intervene(const Account& account, const Settings& settings, Instant now) {
  if (settings.off.value) return false;
  const Percent margin = settings.wind_down.value.value_or(Percent{});
  const auto is_tight = [&](Window window) {
    const auto& reading = account.windows[window].reading;
    if (!reading) return false;
    Spender greediest{.is_background = true};
    greediest.shares[window] = {reading->resets_at, max_usage};
    return room_in(window, account, settings, now, now, greediest).value_or(max_usage) <= margin;
  };
  return is_in_release(account, settings, now) || std::ranges::any_of(all_windows, is_tight);
}

}  // namespace ccguard
