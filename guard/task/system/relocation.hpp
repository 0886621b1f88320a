#pragma once

#include "guard/task/system/git.hpp"
#include "guard/task/system/trouble.hpp"

namespace cctask {

/// From one work tree to another: what named the first comes to name the second.
struct Relocation {
  fs::path from;
  fs::path to;

  [[nodiscard]] std::string of_text(std::string_view text) const;
  [[nodiscard]] process::Variables of_environment(process::Variables variables) const;

  /// Copies a file, a link, or a folder without its content, to the same `path` under `into`. It
  /// keeps the time, so that a build does not take an old output for a new one. It throws.
  void copy(const std::string& path, const fs::path& into) const;

  [[nodiscard]] Relocation back() const { return {to, from}; }
};

}  // namespace cctask
