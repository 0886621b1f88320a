#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "guard/core/breach.hpp"

// The record of what is being kept back, and the controls that lift it.
namespace ccguard {

/// Holds past this many still wait, but are not listed.
inline constexpr std::size_t max_listed_holds = 64;

bool has_block(const Account& account);

void begin_block(Account& account, const Breach& breach, std::string_view session_id);

/// Ends each block whose cause is gone. `settings` are those of `session_id`, and judge that
/// session's blocks; another's block is judged by the threshold that began it.
void end_lifted_blocks(Account& account, const Settings& settings, std::string_view session_id,
                       Instant now);

/// Lists a hold, in place of any other of the same process.
void list_hold(Account& account, const Hold& hold);
void unlist_hold(Account& account, int pid);

/// Lifts each window that blocks any session, for `length` or until its reset. Returns their ends.
PerWindow<std::optional<Instant>> snooze(Account& account, const Settings& settings,
                                         std::optional<Duration> length, Instant now);

/// Ends every snooze. True if one was running.
bool resume(Account& account, Instant now);

/// Drops the readings. Sessions stay known, so an idle one's repeats cannot bring them back.
void forget(Account& account);

}  // namespace ccguard
