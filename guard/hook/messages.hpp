#pragma once

#include <string>
#include <string_view>

#include "guard/core/decision.hpp"
#include "guard/host/host.hpp"
#include "guard/wire/hold_format.hpp"

// What the guard says when it keeps work back.
namespace ccguard {

/// The window, its usage, the limit and its source, the local reset time and the reading's age.
std::string describe_breach(Host& host, const Breach& breach);

/// That, and the ways out.
std::string refusal_message(Host& host, const Breach& breach, const Event& event);

/// Why work waits, until when, and the way out. One line, without the program's name.
std::string hold_message(Host& host, const Decision& decision, const Event& event);

/// The same in a few words, for the spinner.
std::string hold_label(Host& host, const Decision& decision);

/// Why a headless run does not wait, and how to take it up again.
std::string end_of_run_message(Host& host, const Breach& breach, Duration max_hold,
                               const Event& event);

/// For the model.
inline constexpr std::string_view wind_down_note =
    "ccguard: the user's usage limit is near, and this work will soon be paused or stopped. Finish "
    "the step in hand, save your work, and write down what remains. Start nothing large.";

/// Whose work it is: `agent "Review" in /srv/shop (session 1f0c22ab)`.
std::string describe_held(const Hold& hold);

/// Enough of it to tell sessions apart, and for `--session`.
std::string short_id(std::string_view session_id);

/// "Sat 2 Jan 15:40 (in 2h05m)".
std::string describe_moment(Host& host, Instant at);

}  // namespace ccguard
