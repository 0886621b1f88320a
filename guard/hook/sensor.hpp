#pragma once

#include "guard/core/merge.hpp"
#include "guard/hook/own_line.hpp"
#include "guard/hook/store.hpp"

namespace ccguard {

/// Takes a report into the stored state and, if it changes a reading, into the readings log.
Result<State> store_report(const Context& context, Report report);

/// Stores the payload on stdin and prints the status line. It always exits 0: the client blanks the
/// line on any other code, and the line is where a fault is shown.
int run_sensor(Host& host) noexcept;

/// The same, below the user's own status line. The state is saved before their command starts.
int run_sensor_after(Host& host, const OwnLine& own) noexcept;

}  // namespace ccguard
