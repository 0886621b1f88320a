#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "guard/core/state.hpp"
#include "guard/hook/context.hpp"
#include "guard/wire/state_format.hpp"

// The state on disk. A reader takes no lock, since the file changes at one stroke.
namespace ccguard {

/// A missing file is an empty state.
Result<StateFile> read_state(const Context& context);

/// Drops the holds whose process is gone: Esc kills a held hook with no chance to tidy up.
void drop_dead_holds(Host& host, Account& account);

using StateChange = std::function<void(Account& account, Session& session, Instant now)>;

/// Applies `change` under the lock, ends the blocks that it lifts, saves, and notifies if work has
/// begun or ceased to be kept back. `while_locked` runs after the save. Returns the new account.
Result<Account> update_state(const Context& context, std::string_view session_id,
                             const StateChange& change,
                             const std::function<void(const Account&)>& while_locked = {});

}  // namespace ccguard
