#pragma once

#include <string>
#include <string_view>

#include "guard/core/result.hpp"
#include "guard/host/host.hpp"

// The ccguard program, as the client's settings name it.
namespace ccguard {

/// Our entries in the settings are known by this, so they need no mark and survive a move.
bool is_ccguard(std::string_view path);

/// The absolute path of the program that a shell would run for `name`. A link is kept, not
/// resolved: a package manager's link outlives the release that it points to.
Result<std::string> find_program(Host& host, std::string_view name);

}  // namespace ccguard
