#include <memory>
#include <sstream>

#include "guard/host/posix_host.hpp"
#include "guard/wire/text.hpp"
#include "sim/cli/command.hpp"
#include "sim/logs/log_input.hpp"
#include "sim/probe/probe_output.hpp"
#include "sim/world/input_file.hpp"

namespace ccsim {
namespace {

constexpr auto hook_event_names = names_of(probe::HookEvent{});

struct ProbeOptions {
  probe::Candidate candidate;
  std::vector<std::string> paths;
  std::vector<std::string> variables;
  std::vector<std::string> events{hook_event_names.begin(), hook_event_names.end()};
  std::string timeout = "2";
  std::optional<std::string> max_age;
  std::vector<std::string> only;
  std::optional<std::string> known;
  std::optional<std::string> export_to;
  probe::Effort effort;
  std::optional<std::string> junit;
  bool json = false;
};

Result<probe::Candidate> candidate_of(const ProbeOptions& options) {
  probe::Candidate candidate = options.candidate;
  if (candidate.sensor.empty() || candidate.gate.empty()) {
    return ccguard::failure("give the guard's commands, with --sensor and --gate");
  }
  if (options.max_age) {
    const auto span = ccguard::parse_span(*options.max_age);
    if (!span) return ccguard::failure("--max-age: {}", span.error());
    candidate.max_age = *span;
  }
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

/// One name a line. What follows a `#` is a comment.
Result<std::vector<std::string>> names_in(const std::string& path) {
  return read_input(path).map([](std::string text) {
    std::ranges::replace(text, '\r', '\n');
    std::vector<std::string> names;
    std::istringstream lines{
        text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0)};
    for (std::string line; std::getline(lines, line);) {
      const auto name = ccguard::trimmed(std::string_view{line}.substr(0, line.find('#')));
      if (!name.empty()) names.emplace_back(name);
    }
    return names;
  });
}

/// A case that is read from a file answers to its path, and to its name without folder and ending.
bool is_among(const probe::Case& each, std::span<const std::string> names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return name == each.name || name == std::filesystem::path{each.name}.stem();
  });
}

Result<> check_names(std::string_view source, const std::vector<std::string>& names,
                     const std::vector<probe::Case>& cases) {
  for (const auto& name : names) {
    const auto is_named = [&](const probe::Case& each) { return is_among(each, {&name, 1}); };
    if (std::ranges::none_of(cases, is_named)) {
      return ccguard::failure("{}: no case is named \"{}\"", source, ccguard::printable(name));
    }
  }
  return {};
}

Result<std::vector<probe::Case>> chosen_cases(const ProbeOptions& options) {
  auto cases = probe::load_cases(options.paths);
  if (!cases) return cases;
  const auto known = options.known ? names_in(*options.known) : std::vector<std::string>{};
  if (!known) return ccguard::error_of(known);
  return check_names("--only", options.only, *cases)
      .and_then([&] { return check_names(options.known.value_or(""), *known, *cases); })
      .map([&] {
        std::erase_if(*cases, [&](const probe::Case& each) {
          return !options.only.empty() && !is_among(each, options.only);
        });
        for (probe::Case& each : *cases) each.is_known_to_fail = is_among(each, *known);
        return std::move(*cases);
      });
}

/// Writes nothing if a file of the user's is in the way.
Result<int> export_cases(const std::filesystem::path& folder) {
  const auto files = probe::built_in_case_files();
  std::error_code ignored;  // The write names the cause.
  for (const auto& [name, text] : files) {
    if (exists(folder / name, ignored) && read_input(folder / name) != std::string{text}) {
      return ccguard::failure("{} is there already, and differs; nothing was written",
                              (folder / name).string());
    }
  }
  create_directories(folder, ignored);
  for (const auto& [name, text] : files) {
    if (exists(folder / name, ignored)) continue;
    if (const auto written = write_output(folder / name, text); !written) {
      return ccguard::error_of(written);
    }
  }
  return print_result(
      fmt::format("Wrote {} cases to {}\n", files.size(), ccguard::printable(folder.string())),
      exit_good);
}

Result<int> run_probe(const ProbeOptions& options) {
  if (options.export_to) return export_cases(*options.export_to);
  const auto candidate = candidate_of(options);
  if (!candidate) return wrong_use(candidate.error());
  const auto cases = chosen_cases(options);
  if (!cases) return wrong_use(cases.error());

  probe::unwind_on_signals();
  const auto results = probe::examine(*candidate, *cases, options.effort);
  if (!results) return ccguard::error_of(results);
  auto printed = print_result(
      options.json ? ccguard::to_text(results_json(*results)) + '\n' : results_text(*results),
      results->count(probe::CaseEnd::failed) == 0 ? exit_good : exit_finding);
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
  add_shell_command("--sensor", options->candidate.sensor, "the guard's status line");
  add_shell_command("--gate", options->candidate.gate, "the guard's hook");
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
  command
      ->add_option("--max-age", options->max_age, "after which the guard takes a reading for stale")
      ->type_name("TIME");
  command->add_option("--only", options->only, "run these cases alone")
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_option("--known", options->known, "the cases named in FILE, one a line, may fail")
      ->type_name("FILE");
  command->add_option("--export", options->export_to, "instead, write the built-in cases to FOLDER")
      ->type_name("FOLDER");
  command->add_option("--jobs", options->effort.jobs, "cases at a time (default: 4)")
      ->check(CLI::Range(1, 64));
  command
      ->add_option("--runs", options->effort.timed_runs,
                   "timed runs of each command (default: 200)")
      ->check(whole_number());
  command->add_option("--junit", options->junit, "write JUnit XML to FILE")->type_name("FILE");
  command->add_flag("--json", options->json, "print one JSON object");
  command->footer(
      "The built-in cases assume thresholds of 90% for both windows: 89 must pass, and 90 "
      "block.\n\n"
      "Examples:\n  ccsim probe --sensor 'ccguard sensor' --gate 'ccguard gate'\n"
      "  ccsim probe --sensor ./line.sh --gate ./hook.sh --env LIMIT=90 --events PreToolUse");
  return {command, [options] { return run_probe(*options); }};
}

}  // namespace ccsim
