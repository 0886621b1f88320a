#pragma once

#include "sim/world/scenario.hpp"

// The client's clocks on a silent request.
namespace ccsim {

/// The releases in which a behaviour first came.
namespace since {
inline constexpr Version auto_continue{2, 1, 234};
inline constexpr Version first_byte_deadline{2, 1, 242};
inline constexpr Version usage_pause{2, 1, 271};
inline constexpr Version workflow_stall_variable{2, 1, 286};
inline constexpr Version mods{2, 1, 287};
inline constexpr Version resume_keeps_siblings{2, 1, 305};
}  // namespace since

/// How long after a reset the client goes on. The real one draws it anew each time.
inline constexpr Duration delay_after_reset = 77s;

/// A workflow agent gets its first attempt and five restarts.
inline constexpr int max_attempts = 6;

inline constexpr std::string_view all_stalled = "agent stalled on all 6 attempts";
inline constexpr std::string_view all_lost = "agent lost its reply on all 6 attempts";
inline constexpr std::string_view mixed_endings = "agent abandoned after 6 attempts";

enum class Watchdog : std::uint8_t { first_byte, event, byte, body_idle, request };

struct Firing {
  Watchdog watchdog;
  Duration after;
};

/// How long a workflow agent may be silent. `own` is the `stallMs` of its `agent()` call.
Duration stall_window(const ClientPlan& client, std::optional<Duration> own);

/// The watchdog that cuts a request with this kind of silence first.
Firing first_watchdog(const ClientPlan& client, Trouble silence);

}  // namespace ccsim
