#pragma once

#include "guard/setup/plan.hpp"

// The mod's files on disk. Whatever else is in their folder is the user's.
namespace ccguard {

/// Adds what it takes to bring the mod up to date. A file of the user's in the way is an error.
Result<> plan_mod(Plan& plan, Host& host, const std::string& folder, const std::string& program);

void plan_mod_removal(Plan& plan, Host& host, const std::string& folder);

}  // namespace ccguard
