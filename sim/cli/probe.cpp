#include <memory>

#include "guard/host/posix_host.hpp"
#include "guard/wire/text.hpp"
#include "sim/cli/command.hpp"
#include "sim/probe/probe_output.hpp"

namespace ccsim {
namespace {

constexpr auto hook_event_names = names_of(probe::HookEvent{});

struct ProbeOptions {
  probe::Candidate candidate;
  std::vector<std::string> paths;
  std::vector<std::string> variables;
  std::vector<std::string> events{hook_event_names.begin(), hook_event_names.end()};
  std::string timeout = "2";
  probe::Effort effort;
  std::optional<std::string> junit;
  bool json = false;
};

Result<probe::Candidate> candidate_of(const ProbeOptions& options) {
  probe::Candidate candidate = options.candidate;
  if (const auto path = ccguard::posix_host().env("PATH")) candidate.environment["PATH"] = *path;
  for (const auto& variable : options.variables) {
    const auto equals = variable.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return ccguard::failure("--env: \"{}\" is not NAME=VALUE", variable);
    }
    candidate.environment[variable.substr(0, equals)] = variable.substr(equals + 1);
  }
  for (const auto& name : options.events) {
    const auto index = std::ranges::find(hook_event_names, name) - hook_event_names.begin();
    candidate.events.insert(static_cast<probe::HookEvent>(index));
  }
  candidate.timeout = ccguard::parse_span(options.timeout).value_or(0s);
  if (candidate.timeout > 0s) return candidate;
  return ccguard::failure("--timeout: \"{}\" is not a length of time such as 0.5 or 10s",
                          options.timeout);
}

Result<int> run_probe(const ProbeOptions& options) {
  const auto candidate = candidate_of(options);
  if (!candidate) return wrong_use(candidate.error());
  const auto cases = probe::load_cases(options.paths);
  if (!cases) return wrong_use(cases.error());

  probe::unwind_on_signals();
  const auto results = probe::examine(*candidate, *cases, options.effort);
  if (!results) return ccguard::error_of(results);
  auto printed = print_result(
      options.json ? ccguard::to_text(results_json(*results)) + '\n' : results_text(*results),
      results->failed_cases() == 0 ? exit_good : exit_finding);
  if (!options.junit) return printed;
  return write_output(*options.junit, results_junit(*results)).and_then([&] { return printed; });
}

}  // namespace

Command add_probe(CLI::App& app) {
  const auto options = std::make_shared<ProbeOptions>();
  auto* command = app.add_subcommand("probe", "Test and time any guard, as real processes");
  command->add_option(
      "SCENARIO", options->paths,
      "scenario files with a script, or folders of them (default: the built-in cases)");
  const auto add_shell_command = [&](const char* name, std::string& text, const char* help) {
    return command->add_option(name, text, help)->type_name("CMD");
  };
  add_shell_command("--sensor", options->candidate.sensor, "the guard's status line")->required();
  add_shell_command("--gate", options->candidate.gate, "the guard's hook")->required();
  add_shell_command("--setup", options->candidate.setup, "run first in each scratch HOME");
  command
      ->add_option("--env", options->variables,
                   "a variable for the guard, which inherits PATH alone")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command
      ->add_option("--events", options->events,
                   "the hook events that the gate is installed on (default: all)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(options->events));
  command
      ->add_option("--timeout", options->timeout,
                   "a gate that takes longer is holding (default: 2s)")
      ->type_name("TIME");
  command->add_option("--jobs", options->effort.jobs, "cases at a time (default: 4)")
      ->check(CLI::Range(1, 64));
  command
      ->add_option("--runs", options->effort.timed_runs,
                   "timed runs of each command (default: 200)")
      ->check(whole_number());
  command->add_option("--junit", options->junit, "write JUnit XML to FILE")->type_name("FILE");
  command->add_flag("--json", options->json, "print one JSON object");
  command->footer(
      "The built-in cases assume thresholds of 90% for both windows: 80 must pass, and 95 "
      "block.\n\n"
      "Examples:\n  ccsim probe --sensor 'ccguard sensor' --gate 'ccguard gate'\n"
      "  ccsim probe --sensor ./line.sh --gate ./hook.sh --env LIMIT=90 --events PreToolUse");
  return {command, [options] { return run_probe(*options); }};
}

}  // namespace ccsim
