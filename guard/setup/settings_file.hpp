#pragma once

#include <optional>
#include <string>

#include "guard/host/host.hpp"
#include "guard/wire/json.hpp"

namespace ccguard {

/// One of Claude Code's settings files.
struct SettingsFile {
  std::string path;
  std::optional<std::string> bytes;  ///< Nothing if there is no such file.
  Json json = Json::object();

  /// An error names the file and the place. It is one, too, if a member that we edit is ill-typed.
  static Result<SettingsFile> read(Host& host, const std::string& path);

  /// `edited` in this file's layout: its indentation, line ends and byte order mark.
  [[nodiscard]] std::string bytes_for(const Json& edited) const;
};

}  // namespace ccguard
