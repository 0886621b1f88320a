#pragma once

#include <string>
#include <string_view>

#include "guard/wire/json.hpp"
#include "sim/world/scenario.hpp"

// A scenario's `guard` is a config file of ccguard's, read by ccguard's own reader, with two more
// keys: `installed` and `project`.
namespace ccsim {

/// An error starts with the key, if it is about one.
ccguard::Result<GuardPlan> guard_plan_from(const ccguard::Json& json);

/// From the text of a user's config.json.
ccguard::Result<GuardPlan> parse_config(std::string_view text);

/// What ccguard makes of the user's config and the project's together.
ccguard::Settings settings_of(const GuardPlan& plan);

/// Leaves out each setting that has its default.
ccguard::Json json_of(const GuardPlan& plan);

/// The user's config.json for a plan, and the project's .claude/ccguard.json.
std::string config_text(const GuardPlan& plan);
std::string project_config_text(const GuardPlan& plan);

}  // namespace ccsim
