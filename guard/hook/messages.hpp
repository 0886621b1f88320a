#pragma once

#include <string>

#include "guard/core/breach.hpp"
#include "guard/core/event.hpp"
#include "guard/host/host.hpp"

// What the guard says when it keeps work back.
namespace ccguard {

/// The window, its usage, the threshold and its source, the local reset time and the reading's age.
std::string describe_breach(Host& host, const Breach& breach);

/// That, and the ways out.
std::string refusal_message(Host& host, const Breach& breach);

/// Why work waits, until when, and the way out. One line, without the program's name.
std::string hold_message(Host& host, const Breach& breach);

/// Why a headless run does not wait, and how to take it up again.
std::string end_of_run_message(Host& host, const Breach& breach, Duration max_hold,
                               const Event& event);

/// "Sat 2 Jan 15:40 (in 2h05m)".
std::string describe_moment(Host& host, Instant at);

}  // namespace ccguard
