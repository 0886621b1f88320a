#pragma once

#include "guard/task/core/workshop.hpp"
#include "guard/task/system/place.hpp"

// The only code of a run that changes the user's checkout. It moves their branch to a new commit,
// and brings along the files and index entries that the commit changes, and no others.
//
// `git merge --ff-only` would leave a file torn if the disk were full or it were killed. So this
// takes the index's lock, writes the new files and the new index aside, and notes its intent. Only
// then does it move the branch, and rename everything into place. It runs as a process of its own,
// which finishes if the run is killed. If that is killed too, the note lets the next cctask finish.
namespace cctask {

inline constexpr std::string_view landing_command = "_land";

struct Advance {
  std::string ref;
  std::string from;  ///< Empty for a branch with no commit yet.
  std::string to;
};

/// Gives `done`; `blocked` by uncommitted work; `busy`; or `unverified` if the branch is no longer
/// at `from`. The manifest is replaced, whatever it holds.
Result<Move> advance_branch(const Place& place, const Advance& advance);

/// The main of that process.
int land_in_checkout(ccguard::Host& host, const std::vector<std::string>& arguments);

/// Waits for a landing that is under way, and completes one that was cut off.
Result<> finish_landing(const Place& place);

/// For when `ref` has been moved on from `from` behind the checkout's back.
Result<> catch_up(const Place& place, const std::string& ref, const std::string& from);

}  // namespace cctask
