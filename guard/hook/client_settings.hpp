#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/hook/context.hpp"

// Where Claude Code takes its own settings from.
namespace ccguard {

/// The settings files that a session in the project's folder reads, weakest first, each once. They
/// need not exist. What flags, a server or a device policy add is not among them.
std::vector<std::string> client_settings_paths(Host& host, const Paths& paths);

/// Whether that file is the organisation's, which overrides all others.
bool is_managed_path(std::string_view path);

}  // namespace ccguard
