#pragma once

#include <string>

#include "guard/wire/json.hpp"
#include "sim/whatif/whatif.hpp"

namespace ccsim {

/// For a terminal: the advice, and then a few rows.
std::string whatif_text(const WhatIf& whatif);

ccguard::Json whatif_json(const WhatIf& whatif);

/// A line for each row, the baseline first. Every cell is a number or a word of our own.
std::string whatif_csv(const WhatIf& whatif);

}  // namespace ccsim
