#pragma once

#include "guard/cli/commands.hpp"
#include "guard/hook/testing.hpp"

namespace ccguard::testing {

/// A desk with a terminal, too.
struct Terminal : Desk {
  Outcome ccguard(const std::vector<std::string_view>& arguments, std::string input = {}) {
    return run([&](Host& host) { return run_ccguard(host, arguments); }, std::move(input));
  }
};

}  // namespace ccguard::testing
