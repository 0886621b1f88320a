#include "property_tests/binary/login.hpp"

#include <utility>

namespace ccguard::binary {

process::Launch Login::ccguard(Arguments arguments, std::string input) const {
  arguments.insert(arguments.begin(), CCGUARD_PATH);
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
