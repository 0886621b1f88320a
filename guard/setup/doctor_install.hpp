#pragma once

#include <span>

#include "guard/setup/doctor.hpp"
#include "guard/setup/settings_file.hpp"

// The doctor's checks of what `install` writes.
namespace ccguard {

inline constexpr std::string_view uncovered_without_mod =
    "Without it `claude -p` brings no readings, a request that follows no prompt or tool is not "
    "kept back, scheduled prompts are refused as if typed, and the gate lags by a response.";

/// Whether a hook that can keep work back runs the gate.
bool has_gate(const Json& settings);

void examine_install(Diagnosis& diagnosis, const Context& context,
                     std::span<const SettingsFile> files);

}  // namespace ccguard
