#pragma once

#include <map>

#include "guard/host/host.hpp"
#include "guard/process/process.hpp"
#include "guard/task/core/step.hpp"

namespace cctask {

namespace process = ccguard::process;

template <class Texts = PathSet>
std::string nul_separated(const Texts& texts) {
  std::string list;
  for (const auto& text : texts) list.append(text).push_back('\0');
  return list;
}

std::vector<std::string> split_at_nuls(std::string_view list);
PathSet path_set(std::string_view nul_separated_list);

/// Matches this path alone. The option --literal-pathspecs would be inherited by the user's hooks.
std::string literal_pathspec(const std::string& path);

/// Whether `path` is `root`, or is inside it.
bool is_within(std::string_view path, std::string_view root);
bool is_within_any(std::string_view path, const PathSet& roots);

/// A line of `git status --porcelain`.
struct Change {
  std::string path;
  char staged = ' ';
  char unstaged = ' ';
  bool is_folder = false;  ///< One that is ignored as a whole, or is another repository.

  [[nodiscard]] bool is_ignored() const { return staged == '!'; }
  [[nodiscard]] bool is_tracked() const { return staged != '?' && !is_ignored(); }
};

/// What a tree or an index has at a path.
struct TreeEntry {
  std::string mode;
  std::string id;

  [[nodiscard]] bool exists() const { return mode != "000000"; }
  [[nodiscard]] bool is_submodule() const { return mode == "160000"; }
  [[nodiscard]] bool is_file() const { return exists() && !is_submodule(); }
};

struct Difference {
  TreeEntry before;
  TreeEntry after;
};
using Differences = std::map<std::string, Difference>;

/// Of a pre-commit hook that mends files and fails. One formatter's output may be another's to
/// mend.
inline constexpr int most_hook_runs = 3;

struct GitOptions {
  std::string input;
  std::optional<std::string> index;    ///< In place of the work tree's own.
  Duration timeout = Duration::max();  ///< With one, an interrupt ends it too.
  bool runs_hooks = false;
  std::vector<std::string> settings;  ///< Each as for `git -c`.
};

struct GitReply {
  int code = 0;
  std::string out;  ///< Without its last newline.
  std::string complaint;
};

/// One work tree, through the user's own `git`, so that its config and filters apply. Each command
/// has a session of its own, and goes on to its end if we are killed, so that it leaves no lock.
class Git {
 public:
  /// The one that holds `folder`.
  static Result<Git> around(const std::string& folder);

  /// Gives its output. An exit code other than 0 is an error that holds what git said.
  Result<std::string> run(const std::vector<std::string>& arguments,
                          const GitOptions& options = {}) const;
  /// The same, where the output is of no interest.
  Result<> call(const std::vector<std::string>& arguments, const GitOptions& options = {}) const;
  /// For a command whose exit code 1 is an answer.
  Result<GitReply> ask(const std::vector<std::string>& arguments,
                       const GitOptions& options = {}) const;

  /// The id of a commit or other object. Empty if there is none of that name.
  [[nodiscard]] Result<std::string> resolve(const std::string& name) const;
  /// "refs/heads/main", or "HEAD" if that is detached.
  [[nodiscard]] Result<std::string> checked_out() const;
  /// The commit's tree, or the empty one for no commit.
  [[nodiscard]] Result<std::string> tree_or_empty(const std::string& commit) const;

  /// All that differs from HEAD, and with `ignored` the tops of what is ignored too.
  [[nodiscard]] Result<std::vector<Change>> changes(bool ignored = false) const;
  [[nodiscard]] Result<Differences> differences(const std::string& from,
                                                const std::string& to) const;

  /// Makes the index hold what the work tree has at these paths.
  [[nodiscard]] Result<> stage(const PathSet& paths, std::optional<std::string> index = {}) const;
  /// Makes the index hold one side of some differences.
  [[nodiscard]] Result<> set_entries(const Differences& differences, TreeEntry Difference::* side,
                                     std::optional<std::string> index) const;
  /// The paths of all submodules.
  [[nodiscard]] Result<PathSet> submodules() const;
  /// Runs a command on exactly these paths, however many and however named.
  [[nodiscard]] Result<> run_on(std::vector<std::string> arguments, const PathSet& paths,
                                GitOptions options = {}) const;

  /// A commit that no ref holds, unsigned. `parent` may be empty.
  [[nodiscard]] Result<std::string> commit_tree(const std::string& tree, const std::string& parent,
                                                const std::string& message = "scratch\n") const;

  [[nodiscard]] bool has_hook(std::string_view name) const;

  [[nodiscard]] std::string index_file() const { return git_folder + "/index"; }

  std::string top;
  std::string git_folder;
  std::string common_folder;  ///< That all work trees share.
  std::string hooks_folder;
  std::string prefix;  ///< From the top to `folder`, with its slash.
  process::Variables environment = process::inherited_environment();
  std::vector<std::string> settings;  ///< For every command, each as for `git -c`.
  int lock_to_hand_down = -1;         ///< Each command holds it too, for as long as it runs.
};

/// Ours, without what would lead git to one certain repository.
process::Variables environment_for_any_repository();

}  // namespace cctask
