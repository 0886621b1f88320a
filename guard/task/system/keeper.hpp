#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/process/process.hpp"

// A keeper is cctask started again as `cctask _keep PROGRAM ARGS...`. It runs one worker, and makes
// sure that nothing of it outlives it or the run. Only on Linux does it reach what has left the
// worker's process group.
namespace cctask {

inline constexpr std::string_view keeper_command = "_keep";

/// The same launch, run under a keeper in its own session. The keeper's stdin stays open: at its
/// end (close_input, the end of the Process's scope, or our death by any signal) the keeper ends
/// the worker. The worker has no input, and an inherited descriptor stays with the keeper.
ccguard::process::Launch under_keeper(ccguard::process::Launch launch);

/// The keeper's main; `argv` is PROGRAM ARGS... Gives the worker's exit code, 128+N if signal N
/// ended it, or 127 if it cannot start.
int keep(std::vector<std::string> argv);

/// Ends every other process of this user whose environment has NAME=VALUE, and waits until they are
/// gone. For what a run left when its keepers were killed too. Linux only; does nothing elsewhere.
void end_processes_marked(std::string_view name, std::string_view value);

/// Linux only; false elsewhere. No process descends from itself.
bool descends_from(int pid, int ancestor);

}  // namespace cctask
