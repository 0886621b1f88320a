#pragma once

#include "guard/core/units.hpp"

namespace cctask {

/// From now on SIGINT and SIGTERM only ask for a stop, and a lost terminal or pipe ends nothing.
void catch_signals();

bool stop_is_requested();

/// Readable after any signal that is caught, a child's end included, until `clear_wakeups`.
int wakeup_fd();
void clear_wakeups();

/// Ends early at a signal.
void nap(ccguard::Duration longest);

}  // namespace cctask
