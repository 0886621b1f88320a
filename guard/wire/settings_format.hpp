#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "guard/core/settings.hpp"
#include "guard/wire/json.hpp"

// Settings as text: in a variable, in a config file and on the command line.
namespace ccguard {

struct SettingValue {
  Json value;
  Origin origin = Origin::built_in;
};

struct SettingSpec {
  std::string_view key;
  const char* variable;  ///< Null if the environment cannot set it.
  std::string_view meaning;
  Result<> (*set)(Settings& settings, std::string_view text, Origin origin);
  SettingValue (*get)(const Settings& settings);
  bool project_may_lower = false;
};

std::span<const SettingSpec> setting_specs();
const SettingSpec& threshold_spec_of(Window window);

/// The variable that names a batch and its budget, as "POINTS:NAME". cctask sets it for its
/// workers.
inline constexpr const char* batch_variable = "CC_GUARD_BATCH";
Result<BatchBudget> parse_batch(std::string_view text);

/// Points of a window, more than none: "5", "2.5%".
Result<Percent> parse_points(std::string_view text);

/// By its key, its variable, or a window's label ("5h"), in any case.
Result<const SettingSpec*> find_setting(std::string_view name);

/// A value as it would be typed.
std::string setting_text(const Json& value);

Result<bool> parse_switch(std::string_view text);

/// Applies the good settings of the user's or a project's config, and describes each bad one.
std::vector<std::string> apply_config(Settings& settings, std::string_view text, Origin origin);

/// A config with one setting changed, or with it removed if `value` is "default".
Result<std::string> edit_config(std::string_view text, const SettingSpec& spec,
                                std::string_view value);

std::string_view mode_name(Mode mode);

/// "default", "user", "project", "environment".
std::string_view origin_name(Origin origin);

}  // namespace ccguard
