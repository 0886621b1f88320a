#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "guard/host/descriptor.hpp"

namespace cctask {

using ccguard::Descriptor;

/// Both ends close on exec. If it cannot be made, neither is open and errno says why.
struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) return;
    for (const int fd : ends) fcntl(fd, F_SETFD, FD_CLOEXEC);
    reader = Descriptor{ends[0]};
    writer = Descriptor{ends[1]};
  }

  Descriptor reader;
  Descriptor writer;
};

}  // namespace cctask
