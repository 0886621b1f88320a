#include "guard/cli/commands.hpp"

#include <algorithm>
#include <array>

#include "guard/hook/gate.hpp"
#include "guard/hook/input.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr std::array gate_options{
    Option{"tool", "", "the event is not a prompt: under the threshold, do not read it"}};

constexpr std::array sensor_options{
    Option{"after", "COMMAND", "show your own status line, which this shell command prints, first"},
    Option{"every", "SECONDS", "run COMMAND this often, and not only when the payload changes"},
    Option{"inherited", "", "for `uninstall`: COMMAND comes from another settings file"}};

// These two are here for the help alone. No argument may make a hook fail, so they bypass the
// parser.
constexpr Command sensor_command{
    .name = "sensor",
    .summary = "Store the usage in a status line payload on stdin, and print a status line.",
    .options = sensor_options,
    .example = R"("statusLine": {"type": "command", "command": "ccguard sensor"})"};
constexpr Command gate_command{
    .name = "gate",
    .summary = "Answer the hook event on stdin: pass in silence, stop the turn, or hold it.",
    .options = gate_options,
    .example = R"({"type": "command", "command": "ccguard", "args": ["gate"], "timeout": 700000})"};

constexpr std::array all_commands{
    &install_command, &uninstall_command, &doctor_command, &status_command, &config_command,
    &snooze_command,  &resume_command,    &off_command,    &on_command,     &forget_command,
    &check_command,   &wait_command,      &sensor_command, &gate_command,
};

std::string overview() {
  std::string text =
      "Usage: ccguard COMMAND [OPTIONS]\n\n"
      "Stops Claude Code at the share of a usage window that you choose.\n\nCommands:\n";
  for (const Command* command : all_commands) {
    const auto first_line = command->summary.substr(0, command->summary.find('\n'));
    text += fmt::format("  {:<10} {}\n", command->name, first_line);
  }
  return text + "\nExample:\n  ccguard config five_hour 80\n";
}

/// A client from before exec-form hooks leaves out their arguments.
bool is_run_as_bare_hook(Host& host) {
  return host.env("CLAUDE_PROJECT_DIR") && host.await_input(standard_input, 200ms) &&
         read_payload(host).value_or("").find("\"hook_event_name\"") != std::string::npos;
}

}  // namespace

int run_ccguard(Host& host, std::span<const std::string_view> arguments,
                std::string_view invoked_as) {
  const auto print = [&](std::string_view text) {
    (void)write_all(host, standard_output, text);
    return exit_good;
  };
  if (arguments.empty()) {
    if (is_run_as_bare_hook(host)) {
      complain(host, "this Claude Code is too old to be guarded; see `ccguard doctor`");
      return exit_finding;  // Exit 2 would refuse every prompt.
    }
    (void)write_all(host, standard_error, overview());
    return exit_wrong_use;
  }
  const std::string_view name = arguments.front();
  const auto rest = arguments.subspan(1);
  const auto given = [&](std::string_view word) { return std::ranges::count(rest, word) > 0; };

  if (name == gate_command.name || name == sensor_command.name) {
    const bool gate = name == gate_command.name;
    if (given("--help") || given("-h")) {
      return print(help_for(gate ? gate_command : sensor_command));
    }
    return gate ? Gate{host, GateOptions{.tool_event = given("--tool")}}.run()
                : run_sensor_after(host, own_line_in(rest));
  }
  if (name == "--help" || name == "-h" || name == "help") return print(overview());
  if (name == "--version") return print("ccguard " CCGUARD_VERSION "\n");
  for (const Command* command : all_commands) {
    if (command->name == name) return run_command(host, *command, rest, invoked_as);
  }
  complain(host, fmt::format("\"{}\" is not a command; see `ccguard --help`", printable(name)));
  return exit_wrong_use;
}

}  // namespace ccguard
