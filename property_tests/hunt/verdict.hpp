#pragma once

#include <map>

#include "guard/wire/json.hpp"
#include "sim/audit/auditor.hpp"

namespace ccsim::hunt {

/// What has come of one world on the real client.
struct Verdict {
  /// Each kind of failure, in words that other worlds with the same fault share, and its details.
  std::map<std::string, std::string> failures;
  int requests = 0;
  ExcuseCounts excuses{};
  bool was_compared = false;  ///< With the simulator.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, failures, requests, excuses, was_compared)

/// Plays the world, holds it to the oracles, and then compares it with the simulator. It prints the
/// screens and the requests.
Verdict play_and_judge(const Scenario& world);

}  // namespace ccsim::hunt
