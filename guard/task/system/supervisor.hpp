#pragma once

#include <atomic>

#include "guard/task/notify/secrets.hpp"
#include "guard/task/system/budget.hpp"
#include "guard/task/system/guard_link.hpp"
#include "guard/task/system/log.hpp"

namespace cctask {

/// Each process of a step has it, and its value is the step's work tree.
inline constexpr const char* desk_variable = "CCTASK_DESK";

struct Supervision {
  ccguard::Host& host;
  const Policy& policy;
  GuardLink& guard;
  std::optional<Budget>& budget;
  const Censor& censor;
  Log& log;
  const std::atomic<bool>& is_cancelled;
};

/// Runs a step's program to its end, or ends it. None of its processes is left after.
Ending supervise(const Supervision& means, Step step, process::Launch launch);

}  // namespace cctask
