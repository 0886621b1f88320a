#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace ccsim {

/// docs/check.md says what each demands.
enum class Invariant : std::uint8_t {
  fail_open,
  silent_pass,
  no_call_when_blocked,
  blocks_when_over,
  right_remedy,
  bounded_overshoot,
  no_lost_work,
  no_stall_from_hold,
  holds_end,
  clear_after_reset,
  bounded_state,
  progress,
  expectation,
  each_item_once,
  no_call_while_open,
  finalize_last,
  bypass_scope,
  paid_tools_run,
  own_readings,
  no_lockout,
  same_results,
  told_why,
  one_answer,
  true_notices,
  own_line_shown,
  no_call_while_limited,
  counts_once,
  lands_verified,
  fair_attempts,
  paid_once,
  tells_of_waits,
  one_step_a_desk,
  headroom_kept,
  budget_kept,
  snooze_scope,
  release_stops_short,
  reserve_spent,
  timely_wind_down,
};

constexpr auto names_of(Invariant) {
  return std::array{"fail_open",
                    "silent_pass",
                    "no_call_when_blocked",
                    "blocks_when_over",
                    "right_remedy",
                    "bounded_overshoot",
                    "no_lost_work",
                    "no_stall_from_hold",
                    "holds_end",
                    "clear_after_reset",
                    "bounded_state",
                    "progress",
                    "expectation",
                    "each_item_once",
                    "no_call_while_open",
                    "finalize_last",
                    "bypass_scope",
                    "paid_tools_run",
                    "own_readings",
                    "no_lockout",
                    "same_results",
                    "told_why",
                    "one_answer",
                    "true_notices",
                    "own_line_shown",
                    "no_call_while_limited",
                    "counts_once",
                    "lands_verified",
                    "fair_attempts",
                    "paid_once",
                    "tells_of_waits",
                    "one_step_a_desk",
                    "headroom_kept",
                    "budget_kept",
                    "snooze_scope",
                    "release_stops_short",
                    "reserve_spent",
                    "timely_wind_down"};
}

struct Violation {
  Invariant invariant;
  std::string detail;
};

}  // namespace ccsim
