#pragma once

#include <string_view>

#include "guard/core/breach.hpp"

// The record of what is being kept back, for `snooze` and the notify command.
namespace ccguard {

bool has_block(const Logins& logins);

/// `breach` was found with `settings`, which are those of `session_id`. Another session's block
/// stays if its cause does, unless this one is the first at a threshold.
void begin_block(Account& account, const Breach& breach, const Settings& settings,
                 std::string_view session_id, Instant now);

/// Ends each block whose cause is gone. `settings` and `session` are those of `session_id`, and
/// judge that session's blocks; another's block is judged by the settings that began it.
void end_lifted_blocks(Logins& logins, const Settings& settings, std::string_view session_id,
                       const Session& session, Instant now);

}  // namespace ccguard
