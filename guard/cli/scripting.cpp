// The commands for scripts that want to stay under the threshold too.
#include "guard/cli/commands.hpp"
#include "guard/hook/gate.hpp"
#include "guard/hook/messages.hpp"
#include "guard/hook/store.hpp"

namespace ccguard {
namespace {

/// As attended, so that `wait` waits however long it takes.
Event script_event(Host& host) {
  return {.point = Point::script, .billed_elsewhere = billing_variable(host) != nullptr};
}

/// Says why on stderr if work is kept back. Like the gate, it takes doubt for clear.
bool report_block(const Context& context) {
  const Account account = read_state(context).value_or(StateFile{}).account();
  const auto decision =
      decide(account, {}, context.settings, script_event(context.host), context.host.now());
  if (decision.action == Action::pass) return false;
  complain(context.host, describe_breach(context.host, decision.breach));
  return true;
}

Result<int> run_check(const Invocation& call) {
  return report_block(call.context) ? exit_finding : exit_good;
}

Result<int> run_wait(const Invocation& call) {
  Host& host = call.context.host;
  return report_block(call.context) ? Gate{host, script_event(host)}.run() : exit_good;
}

}  // namespace

constexpr Command check_command{.name = "check",
                                .summary = "Exit 1 if the gate would block now, else 0.",
                                .example = "ccguard check && claude -p 'tidy the imports'",
                                .run = run_check};

constexpr Command wait_command{.name = "wait",
                               .summary = "Return when the gate would pass.",
                               .example = "ccguard wait; claude -p 'tidy the imports'",
                               .run = run_wait};

}  // namespace ccguard
