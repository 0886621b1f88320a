#pragma once

#include "guard/task/system/place.hpp"
#include "guard/task/system/trouble.hpp"

namespace cctask {

/// The repository that a step's own git commands see. Worktrees share their branches, their stash
/// and their config, so one worker's `git stash pop` could take another's edits, or the user's.
/// This one reads the real one's objects and config, and has copies of its refs. Nothing that is
/// written to it outlasts the step. Its methods throw.
class StandIn {
 public:
  /// Copies the refs as they are now. `worktree` is the real view of the folder.
  StandIn(const Place& place, Git worktree, std::string branch);

  /// Starts afresh, with the worktree's index and with HEAD and the branch at `commit`, and points
  /// the worktree's `.git` here.
  void take_over(const std::string& commit) const;

  [[nodiscard]] std::string index_file() const { return folder_ / "index"; }

 private:
  const Place* place_;
  Git real_;
  std::string branch_;
  fs::path folder_;
  fs::path refs_;
};

/// Makes a worktree's `.git` lead to `git_folder`, whatever a worker has made of it.
void point_worktree(ccguard::Host& host, const fs::path& top, const fs::path& git_folder);

}  // namespace cctask
