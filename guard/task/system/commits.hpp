#pragma once

#include "guard/task/system/place.hpp"

// Commits of some paths alone, whatever else the user has changed or staged.
namespace cctask {

/// Makes our own index hold HEAD, but with `paths` as the work tree has them, and gives the option
/// that selects it. It leaves the user's index alone, and works while that is locked.
Result<GitOptions> fill_own_index(const Place& place, const PathSet& paths);

/// Our own index, as it was last filled.
GitOptions on_own_index(const Place& place);

/// The tree of HEAD with `changes`. It fills our own index.
Result<std::string> write_tree(const Place& place, const std::vector<Change>& changes);

/// Commits `changes` on the user's branch, through their hooks. `staged` is all that is staged now.
Result<> commit_changes(const Place& place, const std::vector<Change>& changes,
                        const PathSet& staged, const std::string& message);

/// A commit of ours would conclude it.
Result<> refuse_unfinished_merge(const Git& git);

}  // namespace cctask
