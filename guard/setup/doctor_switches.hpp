#pragma once

#include <span>

#include "guard/setup/doctor.hpp"
#include "guard/setup/settings_file.hpp"

namespace ccguard {

/// Finds the client's settings and variables that turn off the hooks or the mod, by the rules of
/// Claude Code 2.1.358. `files` come weakest first.
void examine_switches(Diagnosis& diagnosis, const Context& context,
                      std::span<const SettingsFile> files);

}  // namespace ccguard
