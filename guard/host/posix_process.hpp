#pragma once

#include <functional>

#include "guard/host/descriptor.hpp"
#include "guard/host/host.hpp"

// How the POSIX host starts processes, and reaches others.
namespace ccguard {

/// Runs `work` in a grandchild with a session of its own and /dev/null for its streams. The client
/// waits for whoever holds our stdout, and signals our process group and our descendants.
Syscall<> run_orphaned(const std::function<void()>& work);

/// As `Host::spawn`.
Syscall<> start_orphaned(const Detached& program);

/// As `Host::capture`.
Syscall<std::string> capture_output(const Detached& program, Duration timeout, std::size_t limit);

/// The stderr of another process, to write to.
Syscall<Descriptor> open_error_of(int pid);

}  // namespace ccguard
