#include "guard/core/decision.hpp"

namespace ccguard {
namespace {

bool is_bypassed(const Session& session, const Event& event) {
  if (event.point == Point::typed_prompt) return event.asks_bypass;
  if (!session.bypassed_turn) return false;
  return event.prompt_id.empty() || session.bypassed_turn->empty() ||
         event.prompt_id == *session.bypassed_turn;
}

bool is_off_subscription(const Session& session, const Event& event) {
  return event.billed_elsewhere || (session.had_response && !session.had_limits);
}

/// A stopped agent is recorded as finished with an empty result, so an agent is only ever held, and
/// only where the client does not count the wait as a stall.
Action action_in_agent(Point point) {
  const bool off_the_stall_clock =
      point == Point::before_tool || point == Point::after_tool || point == Point::agent_spawn;
  return off_the_stall_clock ? Action::hold : Action::pass;
}

Action action_for(const Event& event, Mode mode) {
  if (event.winds_down || event.point == Point::session_end || event.point == Point::other) {
    return Action::pass;
  }
  if (event.in_agent) return action_in_agent(event.point);
  // The end of the batch follows, and comes before the next request.
  if (event.point == Point::after_tool) return Action::pass;

  const bool stop_loses_work =
      event.point == Point::client_prompt || event.point == Point::agent_spawn ||
      event.point == Point::auto_compaction || event.point == Point::script;
  return stop_loses_work || !event.attended || mode == Mode::wait ? Action::hold : Action::stop;
}

}  // namespace

void note_turn(Session& session, const Event& event) {
  if (event.point != Point::typed_prompt && event.point != Point::client_prompt) return;
  // A prompt that comes while a turn runs joins that turn, and has its id.
  const bool joins_turn = !event.prompt_id.empty() && event.prompt_id == session.bypassed_turn;
  if (event.point == Point::typed_prompt && event.asks_bypass) {
    session.bypassed_turn = event.prompt_id;
  } else if (!joins_turn) {
    session.bypassed_turn.reset();
  }
}

Decision decide(const Account& account, const Session& session, const Settings& settings,
                const Event& event, Instant now) {
  const Instant began = event.held_since.value_or(now);
  const auto breach = find_breach(account, settings, now, began);
  if (!breach || is_off_subscription(session, event) || is_bypassed(session, event)) return {};

  Action action = action_for(event, settings.mode.value);
  if (action == Action::hold && !event.attended &&
      breach->until - began > settings.max_hold.value) {
    action = Action::end_run;
  }
  return {settings.mode.value == Mode::observe ? Action::pass : action, action, *breach};
}

}  // namespace ccguard
