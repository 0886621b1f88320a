#pragma once

#include <optional>
#include <string_view>

#include "guard/core/breach.hpp"

// The record of what is being kept back, and the controls that lift it.
namespace ccguard {

bool has_block(const Logins& logins);

/// `breach` was found with `settings`, which are those of `session_id`. Another session's block
/// stays if its cause does.
void begin_block(Account& account, const Breach& breach, const Settings& settings,
                 std::string_view session_id, Instant now);

/// Ends each block whose cause is gone. `settings` are those of `session_id`, and judge that
/// session's blocks; another's block is judged by the threshold and pace that began it.
void end_lifted_blocks(Logins& logins, const Settings& settings, std::string_view session_id,
                       Instant now);

/// Lifts each window that blocks any session, for `length` or until its reset. Returns their ends,
/// which are the latest login's where several are lifted.
PerWindow<std::optional<Instant>> snooze(Logins& logins, const Settings& settings,
                                         std::optional<Duration> length, Instant now);

/// Ends every snooze. True if one was running.
bool resume(Logins& logins, Instant now);

}  // namespace ccguard
