#pragma once

#include <string>

#include "guard/wire/json.hpp"
#include "sim/usage/breakdown.hpp"

namespace ccsim {

/// For a terminal: the costliest rows, and the others as one.
std::string breakdown_text(const Breakdown& breakdown, ccguard::Host& host);

ccguard::Json breakdown_json(const Breakdown& breakdown);

/// A line for each row, and one for what was spent elsewhere. No cell is a formula.
std::string breakdown_csv(const Breakdown& breakdown);

}  // namespace ccsim
