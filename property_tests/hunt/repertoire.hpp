#pragma once

#include <string>
#include <vector>

namespace ccsim::hunt {

/// What a release of the client can be asked to do.
struct Repertoire {
  std::vector<std::string> commands;  ///< Without their slash.
  std::vector<std::string> tools;
};

/// Starts the client in a terminal, and asks it. Each list is sorted. It throws if one is empty.
Repertoire ask_for_repertoire();

}  // namespace ccsim::hunt
