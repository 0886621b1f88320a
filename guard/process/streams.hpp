#pragma once

#include <string_view>

#include "guard/host/descriptor.hpp"

// Descriptors that no child gets by accident, and that never take the place of a closed 0, 1 or 2.
// On failure the result is not open, and errno says why.
namespace ccguard::process {

struct Pipe {
  Descriptor reader{-1};
  Descriptor writer{-1};
};

Pipe make_pipe();

Descriptor private_copy(int fd);

Descriptor open_private(const char* path, int flags);

/// A file with no name, to be read from its start. On Linux it needs no disk.
Descriptor file_holding(std::string_view bytes);

/// Becomes readable when the child ends. Only Linux has it.
Descriptor end_notice_of(int pid);

}  // namespace ccguard::process
