#pragma once

#include "guard/task/core/attempt.hpp"
#include "guard/task/system/child.hpp"
#include "guard/task/system/log.hpp"

namespace cctask {

struct Job {
  Launch launch;
  std::string name;        ///< For messages: "the command", "--verify".
  bool is_client = false;  ///< It must end with a result event.
  Duration silence = 1200s;
  Duration timeout = 2h;
};

/// Runs a job to its end, or ends it, and judges how it went. None of its processes is left after.
/// `has_edits` is asked only if the client was denied tools.
Attempt supervise(ccguard::Host& host, const Watchdog* watchdog, Job job, Log& log,
                  const std::function<bool()>& has_edits);

}  // namespace cctask
