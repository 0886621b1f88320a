#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace ccsim {

/// The rare situations that a sweep is there to reach. A check that never meets one proves nothing
/// of it, so each is counted.
inline constexpr auto probe_names = std::to_array<std::string_view>({
    "prompt_refused",
    "turn_stopped",
    "agent_held",
    "report_held",
    "continuation_held",
    "compaction_held",
    "headless_held",
    "hold_outlasts_max_age",
    "hold_outlasts_stall_window",
    "hold_ends_before_reset",
    "hold_timed_out",
    "hold_escaped",
    "run_ended",
    "bypass_over_threshold",
    "stale_reading_passes",
    "snoozed_reading_passes",
    "idle_repeat_disagrees",
    "fresh_reading_lowers",
    "one_point_noise",
    "older_session_cannot_lower",
    "request_past_threshold",
    "wall_hit",
    "auto_continued",
    "overslept_reset",
    "workflow_paused",
    "pause_refused",
    "pause_turned_off",
    "stall_restart",
    "reply_lost",
    "manual_restart",
    "all_attempts_failed",
    "workflow_failed",
    "result_reused",
    "request_retried",
    "report_mid_turn",
    "first_request_held",
    "paid_tools_run_over_threshold",
    "invalid_tool_then_held",
    "toolless_reply_then_blocked",
    "spending_tool_refused",
    "fetch_held",
    "btw_refused",
    "shell_turn_stopped",
    "side_request_refused",
    "tick_held",
    "background_held_past_max_hold",
    "ide_turn_stopped",
    "declined_key_blocked",
    "key_helper_passes",
    "spend_limit_blocks",
    "other_login_passes",
    "moved_reset_passes",
    "run_end_waits_for_work",
    "tool_killed",
    "pid_1_ended",
    "bypass_outlives_its_turn",
    "older_agent_held_beside_bypass",
    "bypassed_report_answered",
    "uninstall_ends_hold",
    "refused_call_asked_again",
    "foreground_agent_held",
    "held_after_failure",
    "compact_refused",
    "cleared_session_repeats",
    "session_resumed",
    "plain_snooze_passes",
    "pace_blocks",
    "project_threshold_blocks",
    "results_compared",
    "headroom_holds",
    "person_passes_in_headroom",
    "budget_blocks",
    "shared_budget_blocks",
    "release_ends_hold",
    "release_queues",
    "snooze_leaves_other_session",
    "snoozed_points_run_out",
    "turn_wound_down",
    "agent_wound_down",
    "batch_breaker_opened",
    "batch_trial_failed",
    "batch_killed_while_open",
    "batch_killed_before_commit",
    "batch_limit_wait",
    "batch_finalized",
    "batch_finalize_in_doubt",
    "batch_guard_wait",
    "batch_long_wait",
    "batch_credits_refused",
    "batch_conflict",
    "batch_rebased_in_line",
    "batch_verify_cancelled",
    "batch_hook_mended",
    "batch_blocked_by_user",
    "batch_user_merging",
    "batch_thawed",
    "batch_reverted",
    // Only at level bytes:
    "io_sensor_killed",
    "io_sensor_failed",
    "io_disk_full",
    "io_gate_failed_over_threshold",
    "io_lift_passes",
    "io_status_blocks",
    "io_status_forecasts",
    "io_block_notified",
    "io_own_line_shown",
});

/// A name from the list. Any other does not compile.
struct Probe {
  // NOLINTNEXTLINE(google-explicit-constructor): a literal is to convert.
  consteval Probe(const char* name)
      : index{static_cast<std::size_t>(std::ranges::find(probe_names, std::string_view{name}) -
                                       probe_names.begin())} {
    (void)probe_names.at(index);
  }

  std::size_t index;
};

struct Probes {
  std::array<std::uint64_t, probe_names.size()> counts{};

  void hit(Probe probe, bool reached = true) { counts[probe.index] += reached ? 1 : 0; }

  Probes& operator+=(const Probes& other) {
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += other.counts[i];
    return *this;
  }
};

}  // namespace ccsim
