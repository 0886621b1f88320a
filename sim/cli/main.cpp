#include <vector>

#include "sim/cli/command.hpp"

int main(int argc, char** argv) {
  using namespace ccsim;
  CLI::App app{"Simulates Claude Code around ccguard's own code, and replays real logs.", "ccsim"};
  app.footer("Example:\n  ccsim check --seeds 1000");
  const std::vector<Command> commands{add_check(app),   add_merge(app),  add_run(app),
                                      add_explain(app), add_replay(app), add_record(app),
                                      add_whatif(app),  add_probe(app)};

  return ccguard::run_subcommand(app, commands, argc, argv, warn_of);
}
