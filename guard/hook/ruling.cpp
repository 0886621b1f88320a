#include "guard/hook/ruling.hpp"

#include "guard/core/logins.hpp"
#include "guard/hook/client.hpp"
#include "guard/hook/lift.hpp"

namespace ccguard {

Ruling rule_on(const Context& context, const State& state, Event event, Instant now) {
  const Settings& settings = context.settings;
  const Session& session = state.session;
  Ruling ruling;
  ruling.account = account_for(state.logins, session, settings, now, event.held_since.value_or(now),
                               spender_of(session, event));
  const auto decision = [&] { return decide(ruling.account, session, settings, event, now); };

  if (const Decision first = decision(); first.intended != Action::pass || first.needs_record()) {
    const bool billed_elsewhere = !session.had_limits && may_have_key_helper(context);
    const bool is_as_guessed =
        std::exchange(event.billed_elsewhere, billed_elsewhere) == billed_elsewhere;
    ruling.lifted = may_be_lifted(context);
    if (!ruling.lifted) static_cast<Decision&>(ruling) = is_as_guessed ? first : decision();
  }
  ruling.off_subscription = is_off_subscription(session, event.billed_elsewhere);
  return ruling;
}

Overview overview(const Context& context, const State& state, Event event, Instant now) {
  auto holds = list_holds(context);
  if (!holds.empty()) event.held_since = std::min(holds.front().since, now);
  const Instant aged_to = event.held_since.value_or(now);
  return {rule_on(context, state, event, now), std::move(holds), aged_to, event, state.session};
}

Ruling rule_on_script(const Context& context, Event event) {
  const State state = read_state(context, event.session_id).value_or(State{});
  return rule_on(context, state, std::move(event), context.host.now());
}

}  // namespace ccguard
