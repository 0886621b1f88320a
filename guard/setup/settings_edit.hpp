#pragma once

#include <string>

#include "guard/wire/json.hpp"

// All that `install` does to the client's settings, and its inverse.
namespace ccguard {

/// At any value but 0, `claude -p` drops background agents that are held for longer.
inline constexpr const char* wait_ceiling = "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS";

/// `weaker` is what the settings files that this one overrides say, taken together.
Json with_guard(Json settings, const Json& weaker, const std::string& program);

/// `original` is what the file held before the install, as far as that is known.
Json without_guard(Json settings, const Json& original);

/// Whether the settings run the sensor or the gate at all.
bool has_guard(const Json& settings);

/// Whether they are as an install leaves them, and so not written by hand.
bool has_installed_guard(const Json& settings);

/// Null if the settings leave it unset.
const Json& ceiling_of(const Json& settings);

/// Says what the user's own `wait_ceiling` costs, if the settings have one other than 0.
std::optional<std::string> wait_ceiling_warning(const Json& settings);

}  // namespace ccguard
