#include "guard/cli/commands.hpp"

#include <algorithm>
#include <array>

#include "guard/hook/gate.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/hook/server.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr std::array gate_options{
    Option{"tool", "", "the event is not a prompt: under the threshold, do not read it"}};

constexpr std::array sensor_options{
    Option{"after", "COMMAND", "show your own status line, which this shell command prints, first"},
    Option{"every", "SECONDS", "run COMMAND this often, and not only when the payload changes"},
    Option{"inherited", "", "for `uninstall`: COMMAND comes from another settings file"}};

// These three are here for the help alone. No argument may make a hook fail, so they bypass the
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

constexpr Command serve_command{
    .name = "serve",
    .summary = "For the mod: answer each line of stdin as the sensor or the gate, without waiting.",
    .example = "ccguard serve"};

constexpr std::array all_commands{
    &install_command, &uninstall_command, &doctor_command, &status_command, &config_command,
    &snooze_command,  &resume_command,    &off_command,    &on_command,     &forget_command,
    &check_command,   &wait_command,      &sensor_command, &gate_command,   &serve_command,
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

bool is_under_client(Host& host) {
  constexpr std::array signs{"CLAUDE_PROJECT_DIR", "CLAUDE_PID", "CLAUDECODE",
                             "CLAUDE_CODE_ENTRYPOINT"};
  return std::ranges::any_of(signs, [&](const char* name) { return host.env(name).has_value(); });
}

/// Old clients and other programs drop a hook's arguments, and there exit 2 would refuse the work.
int run_without_arguments(Host& host, bool has_input) {
  if (has_input) return Gate{host}.run();
  // A client does not show the stderr of a hook that passes.
  (void)write_all(host, standard_error, overview());
  return is_under_client(host) ? exit_good : exit_wrong_use;
}

}  // namespace

int run_ccguard(Host& host, std::span<const std::string_view> arguments,
                std::string_view invoked_as, bool has_input) {
  if (arguments.empty()) return run_without_arguments(host, has_input);
  const std::string_view name = arguments.front();
  const auto rest = arguments.subspan(1);
  const auto given = [&](std::string_view word) { return std::ranges::count(rest, word) > 0; };

  const auto* const found = std::ranges::find(all_commands, name, &Command::name);
  if (found != all_commands.end() && (*found)->run != nullptr) {
    return run_command(host, **found, rest, invoked_as);
  }
  if (found != all_commands.end() && (given("--help") || given("-h"))) {
    (void)write_all(host, standard_output, help_for(**found));
    return exit_good;
  }
  if (name == gate_command.name) {
    return Gate{host, GateOptions{.tool_event = given("--tool")}}.run();
  }
  if (name == sensor_command.name) return run_sensor_after(host, own_line_in(rest));
  if (name == serve_command.name) return run_server(host);
  if (name == "--help" || name == "-h" || name == "help") return deliver(host, overview());
  if (name == "--version") return deliver(host, "ccguard " CCGUARD_VERSION "\n");
  complain(host, fmt::format("\"{}\" is not a command; see `ccguard --help`", printable(name)));
  return exit_wrong_use;
}

}  // namespace ccguard
