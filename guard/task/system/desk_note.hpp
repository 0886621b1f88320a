#pragma once

#include "guard/task/system/branch.hpp"

namespace cctask {

/// What is at a desk, on disk, so that the next cctask can save it if this one is killed.
struct DeskNote {
  std::string manifest;  ///< As git names it.
  std::string task_id;
  std::string folder;
  std::string item;  ///< Empty while the desk holds nothing of worth.
  Edits edits;       ///< With no tree while the worker runs.
  bool is_finished = false;
  std::string kept;
  PathSet loose;

  [[nodiscard]] Result<> save(const Place& place, DeskId desk) const;
  static void remove(const Place& place, DeskId desk);
};

/// Ends the processes of a run that was killed, moves its workers' edits to freezes, and removes
/// its worktrees. Gives the new branches. `manifest` is the one of `place`.
Result<std::vector<std::string>> clear_desks(const Place& place, const Manifest& manifest);

}  // namespace cctask
