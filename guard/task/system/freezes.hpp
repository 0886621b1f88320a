#pragma once

#include "guard/task/system/branch.hpp"

// Branches that hold work that has not landed. They touch neither the user's branch nor their
// index.
namespace cctask {

/// The reason of a freeze that holds the user's own work.
inline constexpr std::string_view frozen_by_hand = "`cctask freeze`";

struct Freeze {
  std::string branch;
  std::string item;
  std::string reason;
  bool is_finished = false;  ///< Its item waits only to land.
  std::string kept;          ///< The folder of its ignored files, from the manifest's.
};

/// Saves `tree` on top of `base` as `freeze/{task_id}-{time}`, and gives that name.
Result<std::string> make_freeze(const Place& place, std::string_view task_id,
                                const std::string& base, const std::string& tree,
                                const Freeze& freeze);

/// It throws `Trouble`.
Edits edits_of(const Git& git, const Freeze& freeze);

Result<> push_freeze(const Place& place, const std::string& remote, const std::string& branch);

/// The oldest first.
Result<std::vector<Freeze>> list_freezes(const Place& place, std::string_view task_id);

/// Removes the branch, and gives the hidden ref that still holds its commit.
Result<std::string> retire_freeze(const Place& place, const std::string& branch);

/// The hidden refs of a task's retired freezes, each as a `branch`.
Result<std::vector<Freeze>> list_retired_freezes(const Place& place, std::string_view task_id);

}  // namespace cctask
