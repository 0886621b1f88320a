#include "property_tests/binary/login.hpp"

#include <cstdlib>
#include <utility>

namespace ccguard::binary {

process::Launch Login::ccguard(Arguments arguments, std::string input) const {
  const char* const release_binary = std::getenv("CCGUARD_UNDER_TEST");
  arguments.insert(arguments.begin(), release_binary != nullptr ? release_binary : CCGUARD_PATH);
  return {.argv = std::move(arguments),
          .environment = {{"HOME", home()}},
          .directory = home(),
          .input = std::move(input)};
}

process::Outcome Login::run(Arguments arguments, std::string input) const {
  return process::run(ccguard(std::move(arguments), std::move(input)));
}

std::string Login::report(Usage usage) {
  usage.responses = ++responses_;
  return run({"sensor"}, status_payload(usage)).out;
}

}  // namespace ccguard::binary
