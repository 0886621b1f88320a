#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "guard/hook/context.hpp"
#include "guard/setup/settings_file.hpp"

namespace ccguard {

enum class Scope : std::uint8_t { user, project };

/// Where an install goes.
struct Site {
  Scope scope = Scope::user;
  std::string folder;  ///< A `.claude` folder, or what CLAUDE_CONFIG_DIR names.
  std::string settings;
  std::vector<std::string> weaker_settings;  ///< The files that it overrides, weakest first.

  /// A project's install goes in its local settings, since it holds a path of this machine.
  static Site of(const Context& context, Scope scope);

  [[nodiscard]] std::string mod_folder() const { return folder + "/skills/ccguard"; }
};

/// Those of the files that can be read. The client skips the others too.
std::vector<SettingsFile> readable_settings(Host& host, std::span<const std::string> paths);

/// What `files`, weakest first, say together: a later member replaces an earlier one, but variables
/// and hooks add up.
Json combined(std::span<const SettingsFile> files);

}  // namespace ccguard
