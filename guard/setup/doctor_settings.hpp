#pragma once

#include "guard/setup/doctor.hpp"
#include "guard/setup/settings_file.hpp"

// The doctor's checks of the client's settings files.
namespace ccguard {

inline constexpr std::string_view ask_administrator = "Ask your administrator to change that file.";

/// Whether it is the organisation's, which overrides all others.
bool is_managed(const SettingsFile& file);

/// The settings files that a session here goes by, weakest first. One that cannot be used is a
/// finding.
std::vector<SettingsFile> examine_settings(Diagnosis& diagnosis, const Context& context);

/// A session's variables: the client sets those of its settings over those of the shell.
VariableLookup session_variables(Host& host, const Json& settings);

}  // namespace ccguard
