// The commands that lift the guard, and put it back.
#include "guard/cli/commands.hpp"
#include "guard/core/blocks.hpp"
#include "guard/hook/messages.hpp"
#include "guard/hook/store.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

Result<int> run_snooze(const Invocation& call) {
  std::optional<Duration> length;
  if (!call.operands.empty()) {
    const auto span = parse_span(call.operands[0]);
    if (!span) return call.wrong_use(span.error());
    length = *span;
  }
  PerWindow<std::optional<Instant>> ends;
  const auto saved = update_state(call.context, "", [&](Account& account, Session&, Instant now) {
    ends = snooze(account, call.context.settings, length, now);
  });
  if (!saved) return error_of(saved);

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
  bool was_snoozed = false;
  const auto end_snoozes = [&](Account& account, Session&, Instant now) {
    was_snoozed = resume(account, now);
  };
  return update_state(call.context, "", end_snoozes).map([&](const Account&) {
    call.print("{}\n", was_snoozed ? "The snooze has ended." : "No window was snoozed.");
    if (call.context.settings.off.value) call.print("The guard is off; see `ccguard on`.\n");
    return exit_good;
  });
}

Result<int> run_off(const Invocation& call) {
  const auto saved = save_user_file(call.context.host, call.context.paths.off_switch(), "");
  if (!saved) return error_of(saved);
  Context switched_off = call.context;
  switched_off.settings.off = {true, Origin::user};
  (void)update_state(switched_off, "", [](Account&, Session&, Instant) {});  // Ends the blocks.
  call.print("The guard is off in every session, until `ccguard on`.\n");
  return exit_good;
}

Result<int> run_on(const Invocation& call) {
  Host& host = call.context.host;
  return remove_file(host, call.context.paths.off_switch())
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
  const auto drop = [](Account& account, Session&, Instant) { forget(account); };
  return update_state(call.context, "", drop).map([&](const Account&) {
    call.print("The stored readings are dropped. The next response brings new ones.\n");
    return exit_good;
  });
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
