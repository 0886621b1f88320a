// The commands that lift the guard, and put it back.
#include "guard/cli/controls.hpp"

#include "guard/cli/commands.hpp"
#include "guard/hook/lift.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {

Result<State> change_logins(const Context& context,
                            const std::function<void(Logins&, Instant now)>& change) {
  return update_state(
      context, "", [&](State& state, const StateFile&, Instant now) { change(state.logins, now); });
}

Result<int> lift_instead(const Invocation& call, const std::string& cause,
                         std::optional<Duration> length) {
  const Context& context = call.context;
  const Duration until_stale = context.settings.max_age.value + 1min;
  if (!begin_lift(context, std::min(length.value_or(until_stale), until_stale))) {
    return failure("{}", cause);
  }
  complain(context.host, cause);
  call.print("Nothing could be saved, but work goes on{} until a reading can be saved again.\n",
             length ? fmt::format(" for {}, or", format_span(*length)) : "");
  return exit_good;
}

namespace {

Result<int> run_off(const Invocation& call) {
  const auto saved = save_user_file(call.context.host, call.context.paths.off_switch(), "");
  if (!saved) return lift_instead(call, saved.error());
  Context switched_off = call.context;
  switched_off.settings.off = {true, Origin::user};
  (void)change_logins(switched_off, [](Logins&, Instant) {});  // Ends the blocks.
  call.print("The guard is off in every session, until `ccguard on`.\n");
  return exit_good;
}

Result<int> run_on(const Invocation& call) {
  Host& host = call.context.host;
  return end_lift(call.context)
      .and_then([&](bool) { return remove_file(host, call.context.paths.off_switch()); })
      .and_then([&] { return Context::load(host); })
      .and_then([&](const Context& context) -> Result<int> {
        const auto& off = context.settings.off;
        if (off.value && off.origin == Origin::user && !context.problems.empty()) {
          return failure("the guard stays off: {}", context.problems.front());
        }
        call.print("The guard is on{}.\n",
                   off.value ? ", but not where CC_GUARD_OFF is set, as it is here" : "");
        return exit_good;
      });
}

Result<int> run_forget(const Invocation& call) {
  const auto saved = change_logins(call.context, [](Logins& logins, Instant) { logins.clear(); });
  if (!saved) return lift_instead(call, saved.error());
  call.print("The stored readings are dropped. The next response brings new ones.\n");
  return exit_good;
}

}  // namespace

constexpr Command off_command{.name = "off",
                              .summary = "Turn the gate off in every session, and release holds.",
                              .example = "ccguard off",
                              .run = run_off};

constexpr Command on_command{
    .name = "on", .summary = "Turn the gate on again.", .example = "ccguard on", .run = run_on};

constexpr Command forget_command{
    .name = "forget",
    .summary = "Drop the stored readings, as after a change of login or plan.",
    .example = "ccguard forget",
    .run = run_forget};

}  // namespace ccguard
