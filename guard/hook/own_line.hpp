#pragma once

#include <span>
#include <string>
#include <string_view>

#include "guard/host/host.hpp"

// The user's own status line. The client cancels a status line in flight at each tick of our timer,
// so their command runs apart from the sensor, which shows its latest output.
namespace ccguard {

/// Set for their command, which may itself call the sensor.
inline constexpr const char* inside_own_line = "CC_GUARD_INSIDE_STATUS_LINE";

struct OwnLine {
  std::string_view command;  ///< For the shell. Empty if they have none.
  std::string_view every;    ///< Their own `refreshInterval`, if any.
  bool inherited = false;    ///< From a weaker settings file than the one that runs us.
};

/// From the sensor's arguments. Unknown ones are passed over.
OwnLine own_line_in(std::span<const std::string_view> arguments);

/// The inverse, for a shell, each with a space before it.
std::string sensor_arguments(const OwnLine& own);

/// Asks for a run if the payload has news, waits a moment for it, and gives the latest output as
/// whole lines. A session has one run at a time, and the newest payload waits its turn.
std::string own_line_text(Host& host, const OwnLine& own, std::string_view session_id,
                          const std::string& payload);

}  // namespace ccguard
