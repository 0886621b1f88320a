#pragma once

#include <string>

#include "guard/core/breach.hpp"
#include "guard/host/host.hpp"

// What the guard says when it keeps work back.
namespace ccguard {

/// The window, its usage, the threshold and its source, the local reset time and the reading's age.
std::string describe_breach(Host& host, const Breach& breach);

/// That, and the ways out.
std::string refusal_message(Host& host, const Breach& breach);

/// That, and why an unattended run does not wait.
std::string end_of_run_message(Host& host, const Breach& breach, Duration max_hold);

/// "Sat 2 Jan 15:40 (in 2h05m)".
std::string describe_moment(Host& host, Instant at);

}  // namespace ccguard
