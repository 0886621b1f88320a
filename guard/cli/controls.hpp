#pragma once

#include "guard/cli/command.hpp"
#include "guard/hook/store.hpp"

// What the commands that lift the guard have in common.
namespace ccguard {

Result<State> change_logins(const Context& context,
                            const std::function<void(Logins&, Instant now)>& change);

/// The way out when nothing can be saved. No reading can be either, so the stored ones soon go
/// stale. It reaches every session.
Result<int> lift_instead(const Invocation& call, const std::string& cause,
                         std::optional<Duration> length = std::nullopt);

}  // namespace ccguard
