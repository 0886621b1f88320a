#pragma once

#include "property_tests/binary/verdicts.hpp"

// Runs what `ccguard install` wrote, as the client does.
namespace ccguard::binary {

inline std::filesystem::path settings_path(const std::filesystem::path& home) {
  return home / ".claude/settings.json";
}

inline json settings_in(const std::filesystem::path& home) {
  return json::parse(process::file_bytes(settings_path(home)));
}

inline process::Launch launch_in(const std::filesystem::path& home, Arguments argv,
                                 std::string input = {}) {
  return {.argv = std::move(argv),
          .environment = {{"HOME", home}, {"PATH", "/usr/bin:/bin"}, {"NO_COLOR", "1"}},
          .directory = home,
          .input = std::move(input)};
}

inline process::Launch status_line_in(const std::filesystem::path& home, std::string payload) {
  return launch_in(home, {"/bin/sh", "-c", settings_in(home)["statusLine"]["command"]},
                   std::move(payload));
}

/// Gives the user a status line of their own, and returns the settings' bytes.
inline std::string put_status_line(const std::filesystem::path& home, std::string_view command) {
  auto bytes = json{{"statusLine", {{"type", "command"}, {"command", command}}}}.dump();
  process::put_file(settings_path(home), bytes);
  return bytes;
}

/// Renders until the line starts so. On a busy machine even a fast command can miss a render.
inline bool comes_to_show(const process::Launch& status_line, std::string_view start) {
  return process::eventually([&] { return process::run(status_line).out.starts_with(start); });
}

}  // namespace ccguard::binary
