// What the checker demands of all that a guard shows or starts beside its verdicts.
#include <algorithm>

#include "sim/check/checker.hpp"

namespace ccsim {
namespace {

/// The figures are rounded: the rate to a hundredth, and the time to a second.
bool follows_from_its_rate(const Outlook& outlook, Instant now) {
  const auto points_in = [&](double rate, Duration margin) {
    return rate * in_seconds(outlook.threshold_at - now + margin) / 3600;
  };
  return outlook.points_left > 0 && outlook.threshold_at <= outlook.resets_at &&
         points_in(outlook.points_per_hour - 0.01, -1s) <= outlook.points_left &&
         points_in(outlook.points_per_hour + 0.01, 1s) >= outlook.points_left;
}

}  // namespace

void Checker::check_display(const SensorCall& call, const Display& shown) {
  world_.probes.hit("io_own_line_shown", shown.has_own_line);
  demand(shown.has_own_line == call.has_own_line, Invariant::own_line_shown,
         "the status line did not begin with the user's own");
  // While anything is held, the line ages its readings only up to the start of that hold.
  const Certainty over =
      breach(call.session, Certainty::no, shown.says_holding ? Instant{} : world_.now());
  const GateCall new_work{.hook = Hook::mod_side_request,
                          .session = call.session,
                          .mod = true,
                          .credential = plan_of(call.session).credential};
  if (shown.says_blocked) {
    demand(over != Certainty::no && !is_switched_off(), Invariant::one_answer,
           "the status line said BLOCKED, though the gate has no cause to block");
  } else if (!shown.says_holding) {
    demand(over != Certainty::yes || exemption(new_work, false) != Certainty::no,
           Invariant::one_answer, "the gate must block, and the status line did not say so");
  }
}

void Checker::check_answers() {
  const auto answers = world_.guard.inspect(world_.now());
  if (!answers) return;
  world_.probes.hit("io_status_blocks", answers->status_blocks);
  demand(answers->check_blocks == answers->gate_blocks_background, Invariant::one_answer,
         "`ccguard check` and the gate disagreed on whether new work is kept back");
  // `status` speaks for held work too, whose readings do not age.
  demand(answers->status_blocks == answers->gate_blocks || answers->has_holds,
         Invariant::one_answer, "`ccguard status` and the gate disagreed");
  for (const auto& outlook : answers->outlooks.values) {
    if (!outlook) continue;
    world_.probes.hit("io_status_forecasts");
    demand(follows_from_its_rate(*outlook, world_.now()), Invariant::one_answer,
           "the forecast of `ccguard status` did not follow from its own figures");
  }
}

void Checker::check_notices(NoticeCause cause) {
  if (world_.settings.notify.empty()) return;
  const auto notices = world_.guard.notices();
  if (!notices) return;
  const bool has_begun = std::exchange(notices_begun_, notices->begun) < notices->begun;
  world_.probes.hit("io_block_notified", has_begun);
  demand(!has_begun || cause != NoticeCause::no_block, Invariant::true_notices,
         "the notify command was told of a block, though the gate had kept nothing back");
  if (notice_may_be_lost_) return;
  const auto open = notices->begun - notices->ended;
  demand(open == 0 || open == 1, Invariant::true_notices,
         "the notify command's beginnings and ends did not alternate");
  demand(open == 1 || cause != NoticeCause::new_block, Invariant::true_notices,
         "the gate kept work back, and the notify command was not told");
}

}  // namespace ccsim
