#pragma once

namespace cctask {

/// Call it first. A closed pipe or a file that is too large is then an error, and ends nothing.
void prepare_process();

/// From now on SIGINT and SIGTERM only ask for a stop, and a lost terminal ends nothing. A second
/// SIGINT kills.
void catch_interrupts();

bool stop_is_requested();

}  // namespace cctask
