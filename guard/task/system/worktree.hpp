#pragma once

#include "guard/task/system/branch.hpp"
#include "guard/task/system/stand_in.hpp"

namespace cctask {

/// A folder in which steps run: a git worktree of our own, or with --in-place the user's checkout.
/// It relies on nothing that a worker's git commands can change. Its methods throw.
class Worktree {
 public:
  /// The folder for a worktree of this checkout. Nothing is there yet.
  static fs::path free_folder(const Place& place, DeskId desk);
  static Worktree create(const Place& place, const fs::path& folder, const std::string& commit);
  /// One that `create` made in an earlier run.
  static Worktree reopen(const Place& place, const fs::path& folder);
  static Worktree in_place(const Place& place, std::string ref);
  /// Also one that is half made.
  static void remove(const Place& place, const fs::path& folder);

  [[nodiscard]] const Git& git() const { return git_; }
  [[nodiscard]] bool is_in_place() const { return !ref_.empty(); }

  /// Makes HEAD the base, and the index and the files the tree. Each untracked file is removed
  /// unless it is among `fixtures`. What is left of them, and all that is ignored, is then `loose`.
  void check_out(const Edits& edits, const PathSet& fixtures);

  // Each of these lasts until the next `check_out` or `take_edits`.
  /// Puts HEAD on a branch that is at the same commit.
  void attach(const std::string& ref);
  /// Has git commands in the folder reach a `StandIn`, unless it is in place. Gives their index.
  std::string seclude(const std::string& ref);
  /// Makes that index hold the base, and leaves the files.
  void unstage(const std::string& index) const;

  /// Which new files are taken: all, those that have been staged, or none.
  enum class Taking : std::uint8_t { all, staged, tracked };
  /// Gives the tree of what has been done since `check_out`, without any file that was loose then.
  /// HEAD is the base again, and the index is that tree.
  std::string take_edits(const std::string& base, Taking taking);

  /// The tops of what is ignored, is another repository, or is untracked and not a worker's.
  [[nodiscard]] const PathSet& loose() const { return loose_; }
  void set_loose(PathSet loose) { loose_ = std::move(loose); }

 private:
  Worktree(const Place& place, Git git, std::string ref);

  void undo_git_commands(const std::string& base);
  void save_index() const;

  const Place* place_;
  Git git_;
  std::string ref_;  ///< Of the branch, in place.
  std::string saved_index_;
  std::string base_;
  std::optional<StandIn> stand_in_;
  PathSet loose_;
};

/// For --in-place: throws unless the checkout is on `branch`, with no change to a tracked file.
/// Gives its untracked files.
PathSet demand_clean(const Place& place, const Branch& branch);

}  // namespace cctask
