#pragma once

#include "guard/task/core/manifest.hpp"

namespace cctask {

/// Why no new attempt begins.
struct Wait {
  std::string why;
  std::optional<Instant> until;  ///< Nothing if it is up to the user.

  bool operator==(const Wait&) const = default;
};

/// What a run is doing, for `cctask status` and the terminal.
struct Activity {
  struct Worker {
    std::string item;
    std::string step;  ///< "the client", "--verify", "waiting to land".
    Instant since;     ///< Of that step.
    std::string log;   ///< The workshop's to fill in, as is the pid.

    bool operator==(const Worker&) const = default;
  };

  int pid = 0;
  Instant since;
  bool stopping = false;
  std::optional<Wait> wait;
  std::vector<Worker> workers;  ///< Those that have an item.
  std::size_t total = 0;
  std::size_t completed = 0;
  std::size_t failed = 0;
  std::optional<Duration> time_left;  ///< At the pace so far, without the waits.

  bool operator==(const Activity&) const = default;
};

Json json_of(const Activity& activity);
Activity activity_of(const Json& json);

}  // namespace cctask
