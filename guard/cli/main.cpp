#include <vector>

#include "guard/cli/commands.hpp"
#include "guard/host/posix_host.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  return ccguard::run_ccguard(ccguard::posix_host(), arguments);
}
