#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/hook/context.hpp"

// Where Claude Code takes its own settings from.
namespace ccguard {

struct ClientSettingsPaths {
  std::vector<std::string> paths;     ///< Weakest first, each once. They need not exist.
  std::vector<std::string> problems;  ///< Each is a failure that may have hidden more of them.
};

/// The settings files that a session in the project's folder reads. What flags, a server or a
/// device policy add is not among them.
ClientSettingsPaths client_settings_paths(Host& host, const Paths& paths);

/// Whether that file is the organisation's, which overrides all others.
bool is_managed_path(std::string_view path);

}  // namespace ccguard
