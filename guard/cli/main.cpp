#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <vector>

#include "guard/cli/commands.hpp"
#include "guard/host/posix_host.hpp"

namespace {

/// Takes no byte from stdin. A pipe that stays open and silent may yet bring some.
bool has_input(ccguard::Host& host) {
  if (isatty(STDIN_FILENO) != 0) return false;
  if (!host.await_input(ccguard::standard_input, std::chrono::seconds{1})) return true;
  int waiting = 0;
  return ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting != 0;
}

}  // namespace

int main(int argc, char** argv) {
  // A client that has stopped listening is no reason to die halfway.
  (void)std::signal(SIGPIPE, SIG_IGN);
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  ccguard::Host& host = ccguard::posix_host();
  return ccguard::run_ccguard(host, arguments, argv[0], arguments.empty() && has_input(host));
}
