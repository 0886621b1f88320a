#pragma once

#include "guard/cli/command.hpp"

namespace ccguard {

extern const Command install_command;
extern const Command uninstall_command;
extern const Command doctor_command;
extern const Command status_command;
extern const Command config_command;
extern const Command snooze_command;
extern const Command resume_command;
extern const Command off_command;
extern const Command on_command;
extern const Command forget_command;
extern const Command check_command;
extern const Command wait_command;

/// The whole program. `arguments` leaves out its name, which is `invoked_as`. `has_input` is false
/// if stdin is a terminal or empty, and counts only where there is no argument.
int run_ccguard(Host& host, std::span<const std::string_view> arguments,
                std::string_view invoked_as = "ccguard", bool has_input = true);

}  // namespace ccguard
