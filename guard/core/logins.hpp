#pragma once

#include <cstddef>

#include "guard/core/limits.hpp"
#include "guard/core/merge.hpp"

// Several logins may share a folder, and no report names its own. Their reset times tell them
// apart. But the provider can move a reset too, so other resets only put an account in doubt, until
// a later response of its sessions shows which of the two it was.
namespace ccguard {

/// Past this many, the account that has gone longest without a response is dropped.
inline constexpr std::size_t max_logins = 8;

/// Takes a report into the account that it is of, which becomes the session's. True if a value
/// has changed in that account, which is then the first.
bool take_report(Logins& logins, Session& session, const Report& report, Instant now);

/// The account that a session is judged by: its own, or the latest if it has none. While its own is
/// in doubt, it is whichever of that and its rival lets work pass. `aged_to` is as for `level_of`.
const Account& account_for(const Logins& logins, const Session& session, const Settings& settings,
                           Instant now, Instant aged_to, const Spender& spender = {});

/// Null if there is none.
Account* find_account(Logins& logins, std::optional<int> id);

}  // namespace ccguard
