// The commands for scripts that want to stay under the threshold too.
#include "guard/cli/commands.hpp"
#include "guard/hook/client.hpp"
#include "guard/hook/gate.hpp"
#include "guard/hook/messages.hpp"

namespace ccguard {
namespace {

/// Says why on stderr if work is kept back.
bool report_block(const Context& context) {
  const Ruling ruling = rule_on_script(context, script_event(context.host));
  if (ruling.keeps_back()) complain(context.host, describe_breach(context.host, ruling.breach));
  return ruling.keeps_back();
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
