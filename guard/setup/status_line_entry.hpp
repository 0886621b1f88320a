#pragma once

#include <optional>
#include <string>

#include "guard/wire/json.hpp"

// The sensor's entry under "statusLine". The user's own command is carried inside ours, so the
// settings alone are enough to show it and to give it back.
namespace ccguard {

/// The program, if the entry runs the sensor.
std::optional<std::string> sensor_program(const Json& entry);

/// The entry as it would be without ccguard. Null if there would be none.
Json without_sensor(const Json& entry);

/// An entry that runs the sensor, and shows the user's line too: that of `entry` itself or, failing
/// that, the `inherited` one of a weaker settings file, which this entry will hide.
Json with_sensor(const Json& entry, const Json& inherited, const std::string& program);

}  // namespace ccguard
