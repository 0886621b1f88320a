#pragma once

#include <string>

#include "guard/wire/json.hpp"
#include "sim/whatif/whatif.hpp"

namespace ccsim {

/// Tables for a terminal. It ends with the commands to apply, or with why there are none.
std::string whatif_text(const WhatIf& whatif);

ccguard::Json whatif_json(const WhatIf& whatif);

/// A line for each row, the baseline first. Every cell is a number or a word of our own.
std::string whatif_csv(const WhatIf& whatif);

/// What to do, or why nothing is recommended. The commands are on its last line.
std::string advice(const WhatIf& whatif);

}  // namespace ccsim
