#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "guard/process/process.hpp"
#include "property_tests/binary/payloads.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::binary {

using Arguments = std::vector<std::string>;

/// A user of the real ccguard, with a scratch HOME and no other variable.
class Login {
 public:
  [[nodiscard]] const std::filesystem::path& home() const { return home_.path(); }
  /// Where ccguard keeps its files.
  [[nodiscard]] std::filesystem::path folder() const { return home() / ".claude/ccguard"; }

  /// How `ccguard ARGUMENTS` starts, to be adjusted or run.
  [[nodiscard]] process::Launch ccguard(Arguments arguments, std::string input = {}) const;
  process::Outcome run(Arguments arguments, std::string input = {}) const;

  /// Gives the sensor a fresh report, and returns its status line.
  std::string report(Usage usage);

 private:
  process::ScratchDirectory home_;
  int responses_ = 0;
};

}  // namespace ccguard::binary
