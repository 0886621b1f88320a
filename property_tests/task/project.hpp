#pragma once

#include <string>
#include <vector>

#include "guard/process/process.hpp"
#include "sim/process/scratch_directory.hpp"

namespace cctask::proof {

namespace process = ccguard::process;
using Words = std::vector<std::string>;

/// A new git repository with no commit, whose user has a scratch HOME, and our programs on PATH.
class Project {
 public:
  Project();

  [[nodiscard]] const std::filesystem::path& home() const { return home_.path(); }

  /// How `cctask ARGUMENTS` starts, to be adjusted or run.
  [[nodiscard]] process::Launch launch(Words arguments) const;
  process::Outcome cctask(Words arguments) const;
  /// `cctask init` of the task "t". It throws if that fails.
  void init(Words items) const;

  /// Gives a script's stdout, without the last newline. It throws if any command fails.
  std::string sh(const std::string& script) const;
  /// Makes an executable shell script. Those in ~/bin are on PATH.
  static void put_script(const std::filesystem::path& path, std::string_view script);

  /// Of the branch's commits, the oldest first.
  [[nodiscard]] Words subjects() const;

  process::Variables environment;
  std::filesystem::path folder;

 private:
  process::ScratchDirectory home_;
};

Words lines_of(const std::string& text);

}  // namespace cctask::proof
