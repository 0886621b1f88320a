// The commands that lift the guard, and put it back.
#include "guard/cli/commands.hpp"
#include "guard/core/blocks.hpp"
#include "guard/hook/lift.hpp"
#include "guard/hook/messages.hpp"
#include "guard/hook/store.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

Result<State> change_logins(const Context& context,
                            const std::function<void(Logins&, Instant now)>& change) {
  return update_state(
      context, "", [&](State& state, const StateFile&, Instant now) { change(state.logins, now); });
}

/// The way out when nothing can be saved. No reading can be either, so the stored ones soon go
/// stale.
Result<int> lift_instead(const Invocation& call, const std::string& cause,
                         std::optional<Duration> length = std::nullopt) {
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

Result<int> run_snooze(const Invocation& call) {
  std::optional<Duration> length;
  if (!call.operands.empty()) {
    const auto span = parse_span(call.operands[0]);
    if (!span) return call.wrong_use(span.error());
    length = *span;
  }
  PerWindow<std::optional<Instant>> ends;
  const auto saved = change_logins(call.context, [&](Logins& logins, Instant now) {
    ends = snooze(logins, call.context.settings, length, now);
  });
  if (!saved) return lift_instead(call, saved.error(), length);

  for (const Window window : all_windows) {
    if (!ends[window]) continue;
    call.print("The {} is snoozed until {}. `ccguard resume` ends that.\n",
               window_traits[window].title, describe_moment(call.context.host, *ends[window]));
  }
  if (ends == decltype(ends){}) {
    call.print(
        "No window blocks, so none is snoozed. `ccguard off` lifts the guard ahead of time.\n");
  }
  return exit_good;
}

Result<int> run_resume(const Invocation& call) {
  const auto was_lifted = end_lift(call.context);
  if (!was_lifted) return error_of(was_lifted);
  bool was_snoozed = false;
  const auto end_snoozes = [&](Logins& logins, Instant now) {
    was_snoozed = resume(logins, now) || *was_lifted;
  };
  return change_logins(call.context, end_snoozes).map([&](const State&) {
    call.print("{}\n", was_snoozed ? "The snooze has ended." : "No window was snoozed.");
    if (call.context.settings.off.value) call.print("The guard is off; see `ccguard on`.\n");
    return exit_good;
  });
}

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

constexpr Command snooze_command{
    .name = "snooze",
    .operands = "[DURATION]",
    .max_operands = 1,
    .summary = "Lift the window that blocks now, for DURATION or until its reset.",
    .example = "ccguard snooze 30m",
    .run = run_snooze};

constexpr Command resume_command{
    .name = "resume", .summary = "End a snooze.", .example = "ccguard resume", .run = run_resume};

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
