#pragma once

#include <array>
#include <string>
#include <tl/expected.hpp>

#include "guard/host/descriptor.hpp"
#include "guard/process/launch.hpp"

// The one place where a program is started. It never forks, so the caller may be large and have
// threads.
namespace ccguard::process {

struct Spawned {
  int pid = 0;
  Clock::time_point started;
  std::array<Descriptor, 3> pipes;  ///< Our ends, by stream. They never block.
  std::size_t input_written = 0;    ///< What its pipe holds is there before it starts.
};

struct SpawnError {
  int code = 0;  ///< An errno.
  std::string cause;
};

tl::expected<Spawned, SpawnError> spawn(const Launch& launch);

}  // namespace ccguard::process
