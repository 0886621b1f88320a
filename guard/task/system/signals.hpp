#pragma once

#include "guard/core/units.hpp"

namespace cctask {

/// Call it first. A closed pipe or a file that is too large is then an error, and ends nothing.
void prepare_process();

/// From now on SIGINT and SIGTERM only ask for a stop, and a lost terminal ends nothing. A second
/// SIGINT kills.
void catch_interrupts();

bool stop_is_requested();

/// Readable after any signal that is caught, a child's end included, until `clear_wakeups`.
int wakeup_fd();
void clear_wakeups();

/// Ends early at a signal.
void nap(ccguard::Duration longest);

}  // namespace cctask
