#pragma once

#include "sim/cli/command.hpp"

namespace ccsim {

Command add_replay(CLI::App& app);

}  // namespace ccsim
