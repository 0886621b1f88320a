#include <csignal>
#include <vector>

#include "guard/cli/commands.hpp"
#include "guard/host/posix_host.hpp"

int main(int argc, char** argv) {
  // A client that has stopped listening is no reason to die halfway.
  (void)std::signal(SIGPIPE, SIG_IGN);
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  return ccguard::run_ccguard(ccguard::posix_host(), arguments, argv[0]);
}
