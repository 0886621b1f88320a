#pragma once

#include <set>

#include "guard/task/core/manifest.hpp"
#include "guard/task/system/child.hpp"

namespace cctask {

/// Relative to the top of the work tree.
using PathSet = std::set<std::string>;

std::string nul_separated(const PathSet& paths);
PathSet split_at_nuls(const std::string& list);

/// Matches this path alone. The option --literal-pathspecs would be inherited by the user's hooks.
std::string literal_pathspec(const std::string& path);

struct Change {
  std::string path;
  char staged = ' ';  ///< The two letters of `git status --porcelain`.
  char unstaged = ' ';

  [[nodiscard]] bool is_staged() const { return staged != ' ' && staged != '?'; }
  /// Of a file that the index has, and the work tree still has.
  [[nodiscard]] bool is_plain_edit() const { return unstaged == 'M'; }
};

PathSet paths_of(const std::vector<Change>& changes);

struct GitOptions {
  std::string input;
  std::optional<std::string> index;    ///< In place of the user's.
  Duration timeout = Duration::max();  ///< With one, an interrupt ends it too.
};

/// One work tree, through the user's own `git`, so that its config, filters and hooks all apply.
class Git {
 public:
  /// The one that holds `folder`.
  static Result<Git> around(ccguard::Host& host, const std::string& folder);

  /// Gives its output without the last newline. An error holds what git said.
  Result<std::string> run(std::vector<std::string> arguments, const GitOptions& options = {}) const;

  [[nodiscard]] bool has_commits() const;

  [[nodiscard]] std::string index_file() const { return git_folder + "/index"; }

  /// All that differs from HEAD and is not ignored. The file `wanted` counts even if it is ignored.
  [[nodiscard]] Result<std::vector<Change>> changes(const std::string& wanted = {}) const;

  /// Makes the index hold what the work tree has at these paths.
  [[nodiscard]] Result<> stage(const PathSet& paths,
                               std::optional<std::string> index = std::nullopt) const;

  /// Runs a command on exactly these paths, however many and however named.
  [[nodiscard]] Result<> run_on(std::vector<std::string> arguments, const PathSet& paths) const;

  std::string top;
  std::string git_folder;
  std::string prefix;  ///< From the top to `folder`, with its slash.
  const Watchdog* watchdog = nullptr;
};

}  // namespace cctask
