#pragma once

#include <string>

#include "sim/replay/replay.hpp"

namespace ccsim {

/// For a person, on the local clock of `host`.
std::string replay_text(const Replay& replay, ccguard::Host& host);

ccguard::Json stops_json(const std::vector<Stop>& stops);

/// One object on one line.
std::string replay_json(const Replay& replay);

}  // namespace ccsim
