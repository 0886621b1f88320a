#pragma once

#include "guard/task/core/workshop.hpp"

namespace cctask {

enum class RunEnd : std::uint8_t {
  finished,                ///< Or stopped as asked, with no item failed or waiting.
  finished_with_failures,  ///< Some item has failed, or waits to land.
  halted,
  interrupted,
};

/// Works through the queue. It may be cut off at any point, and called again with what was saved.
RunEnd run_batch(Workshop& workshop, Manifest manifest, Breaker breaker, const Policy& policy);

}  // namespace cctask
