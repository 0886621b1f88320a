#pragma once

#include <string>
#include <vector>

#include "guard/host/host.hpp"

namespace ccsim {

/// The files in which Claude Desktop has kept this user's usage, for `read_history`. Most often
/// there is one or none.
std::vector<std::string> desktop_histories(ccguard::Host& host);

}  // namespace ccsim
