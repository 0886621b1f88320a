#include "guard/core/decision.hpp"

#include "guard/core/bypass.hpp"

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

}  // namespace

bool is_off_subscription(const Session& session, bool billed_elsewhere) {
  return !session.had_limits && (session.had_response || billed_elsewhere);
}

Decision decide(const Account& account, const Session& session, const Settings& settings,
                const Event& event, Instant now) {
  const Instant began = event.held_since.value_or(now);
  const auto breach = find_breach(account, settings, now, began);
  if (!breach || is_off_subscription(session, event.billed_elsewhere)) return {};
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

}  // namespace ccguard
