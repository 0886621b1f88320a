#pragma once

#include <string>

#include "sim/whatif/whatif.hpp"

namespace ccsim {

/// What to do, and why. If there are commands to run, they follow an empty line, and are the last.
std::string advice(const WhatIf& whatif);

}  // namespace ccsim
