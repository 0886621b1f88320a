#pragma once

#include "guard/task/core/attempt.hpp"
#include "guard/task/system/child.hpp"
#include "guard/task/system/log.hpp"

namespace cctask {

/// Whether a job's stdout is the client's stream. If it is required, so is a result in it.
enum class Events : std::uint8_t { none, possible, required };

struct Job {
  Launch launch;
  std::string name;  ///< For messages: "the command", "--verify".
  Events events = Events::none;
  Duration silence = 1200s;
  Duration timeout = 2h;
};

/// Runs a job to its end, or ends it, and judges how it went. None of its processes is left after.
/// `has_edits` is asked only if the client was denied tools.
Attempt supervise(ccguard::Host& host, const Watchdog* watchdog, Job job, Log& log,
                  const std::function<bool()>& has_edits);

}  // namespace cctask
