#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <vector>

#include "guard/cli/exit_codes.hpp"
#include "guard/core/result.hpp"

// The frame of the programs that use CLI11: ccsim and cctask.
namespace ccguard {

/// A subcommand, and what to do if it is chosen. An error is printed, and exits 1.
struct Subcommand {
  CLI::App* app;
  std::function<Result<int>()> run;
};

/// CLI11's own lists each option's ranges and exclusions, which bury its meaning.
class PlainHelp final : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string type = option->get_type_name();
    const bool takes_value = option->nonpositional() && option->get_expected_max() > 0;
    return takes_value ? ' ' + type.substr(0, type.find(':')) : "";
  }
};

/// Parses the arguments and runs the chosen one. Gives the exit code.
inline int run_subcommand(CLI::App& app, const std::vector<Subcommand>& commands, int argc,
                          char** argv, const std::function<void(const std::string&)>& complain) {
  app.set_version_flag("--version", app.get_name() + " " CCGUARD_VERSION);
  // Not require_subcommand, whose message would hide a mistyped name.
  app.require_subcommand(0, 1);
  for (const auto& command : commands) command.app->formatter(std::make_shared<PlainHelp>());
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_good : exit_wrong_use;
  }
  for (const auto& command : commands) {
    if (!command.app->parsed()) continue;
    const auto exit_code = command.run();
    if (!exit_code) complain(exit_code.error());
    return exit_code.value_or(exit_finding);
  }
  std::cerr << app.help();
  return exit_wrong_use;
}

}  // namespace ccguard
