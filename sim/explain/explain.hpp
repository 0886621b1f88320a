#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/core/result.hpp"

namespace ccsim {

struct Explanation {
  std::string timer;
  std::string cause;
  std::vector<std::string> helps;
  std::vector<std::string> does_not_help;
};

/// Finds a failure message of the client in pasted text, whatever its case and line breaks.
ccguard::Result<Explanation> explain(std::string_view message);

}  // namespace ccsim
