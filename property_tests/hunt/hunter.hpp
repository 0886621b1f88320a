#pragma once

#include <filesystem>

#include "property_tests/hunt/verdict.hpp"
#include "property_tests/hunt/worlds.hpp"

namespace ccsim::hunt {

struct HuntPlan {
  std::string program;  ///< This one, which each world runs again in isolation.
  std::string client;
  std::filesystem::path folder = "build/hunt";
  unsigned jobs = 0;
  int replays = 2;  ///< A failure counts if it comes again in one of these. With none, it counts.
  int shrink_seconds = 600;
};

Repertoire ask_isolated_client(const HuntPlan& plan);

/// Plays the worlds, plays each failure again, and shrinks one world of each kind of failure that
/// has come again. It prints as it goes. False if there was such a failure.
bool hunt(const HuntPlan& plan, const std::vector<NamedScenario>& worlds);

}  // namespace ccsim::hunt
