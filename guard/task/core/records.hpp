#pragma once

#include "guard/task/core/workshop.hpp"

// Changes of the manifest, each with its commit.
namespace cctask {

inline constexpr std::string_view user_is_busy =
    "a merge, a rebase or a git command that holds index.lock is under way";

using Lander = std::function<Result<Move>(const Checkpoint&)>;

/// Commits the change that `subject` came from. Unless that is `done`, it takes the change back.
Result<Move> commit_change(const Lander& land, Manifest& manifest, const Subject& subject,
                           std::optional<DeskId> edits_of = {}, bool reverts = false);

/// For a commit that cannot wait: anything but `done` is an error.
Result<> insist(const Result<Move>& move);

/// Carries out `add` or `redo`, and gives what to tell the user. `queued` gets each item that has
/// joined the queue, also if a later one gives an error.
Result<std::string> carry_out(const Request& request, const Lander& land, Manifest& manifest,
                              std::vector<std::string>& queued);

/// "a.js", "a.js, b.js and 3 more".
std::string some_of(const PathSet& paths);

}  // namespace cctask
