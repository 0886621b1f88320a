#pragma once

#include "guard/setup/plan.hpp"
#include "guard/setup/site.hpp"

namespace ccguard {

/// Installs the ccguard at `program`, or mends an earlier install. Empty if all is in place.
Result<Plan> plan_install(const Context& context, Scope scope, const std::string& program);

/// Gives back the bytes that were there or, if the user has edited since, takes out only ours.
Result<Plan> plan_uninstall(const Context& context, Scope scope);

/// Whether `install` has run for this project, and `uninstall` has not, whatever the settings now
/// say.
bool was_installed(const Context& context);

}  // namespace ccguard
