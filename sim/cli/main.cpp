#include <vector>

#include "sim/cli/command.hpp"

int main(int argc, char** argv) {
  using namespace ccsim;
  CLI::App app{"Simulates Claude Code around ccguard's own code, and replays real logs.", "ccsim"};
  app.set_version_flag("--version", "ccsim " CCGUARD_VERSION);
  app.footer("Example:\n  ccsim check --seeds 1000");
  app.require_subcommand(1);
  const std::vector<Command> commands{add_check(app),   add_merge(app),  add_run(app),
                                      add_explain(app), add_replay(app), add_record(app),
                                      add_whatif(app)};

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_good : exit_wrong_use;
  }
  for (const auto& command : commands) {
    if (!command.app->parsed()) continue;
    const auto exit_code = command.run();
    if (!exit_code) warn_of(exit_code.error());
    return exit_code.value_or(exit_finding);
  }
  return exit_wrong_use;
}
