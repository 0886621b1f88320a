#pragma once

#include "guard/task/system/place.hpp"

// Branches that hold unfinished work. Making one uses an index of our own, so it touches neither
// the user's branch nor their index, and works while that is locked.
namespace cctask {

struct Freeze {
  std::string branch;
  std::string item;
};

/// Saves `changes` on top of HEAD as `freeze/{task_id}-{time}`.
Result<std::string> make_freeze(const Place& place, std::string_view task_id,
                                const std::vector<Change>& changes, std::string_view item,
                                std::string_view reason);

/// Takes the `changes` that `make_freeze` has just saved out of the work tree.
Result<> clear_frozen(const Place& place, const std::string& branch,
                      const std::vector<Change>& changes);

/// If it fails, the user is told, and the branch is still here.
bool push_freeze(const Place& place, const std::string& remote, const std::string& branch);

/// The oldest first.
Result<std::vector<Freeze>> list_freezes(const Place& place, std::string_view task_id);

/// Puts a freeze on top of the present branch as one commit. On a conflict nothing changes. False
/// if there was no need, as the branch or the work tree has all its changes.
Result<bool> rebase_freeze(const Place& place, const Freeze& freeze);

/// Removes the branch, and gives the hidden ref that still holds its commit.
Result<std::string> retire_freeze(const Place& place, const Freeze& freeze);

}  // namespace cctask
