#include <cstdio>
#include <cstdlib>
#include <new>
#include <vector>

#include "sim/cli/command.hpp"

int main(int argc, char** argv) {
  using namespace ccsim;
  CLI::App app{"Simulates Claude Code around ccguard's own code, and replays real logs.", "ccsim"};
  app.footer("Example:\n  ccsim check --seeds 1000");
  const std::vector<Command> commands{add_check(app),   add_merge(app),  add_run(app),
                                      add_explain(app), add_replay(app), add_record(app),
                                      add_whatif(app),  add_usage(app),  add_probe(app)};

  // Not by an exception: the simulated guard would take that for a fault of its own, and pass.
  std::set_new_handler([] {
    (void)std::fputs("ccsim: out of memory; where the command has --jobs, give fewer\n", stderr);
    std::_Exit(exit_finding);
  });
  try {
    return ccguard::run_subcommand(app, commands, argc, argv, warn_of);
  } catch (const std::system_error& error) {
    warn_of(fmt::format("the system refused ({}); where the command has --jobs, give fewer",
                        error.what()));
  }
  return exit_finding;
}
