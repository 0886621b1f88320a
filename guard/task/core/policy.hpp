#pragma once

#include <climits>

#include "guard/task/core/manifest.hpp"

namespace cctask {

using ccguard::Percent;

/// The options of a run that its decisions depend on.
struct Policy {
  int threshold = 3;
  Duration cooldown = 600s;
  int attempts = 3;  ///< For each item.
  int trials = 12;   ///< After so many fail in a row, the run halts.
  bool has_check = false;
  bool has_verify = false;
  bool has_finalize = false;
  int jobs = 1;
  int limit = INT_MAX;  ///< The items that the run may take up.
  Duration silence = 1200s;
  Duration timeout = 2h;
  bool runs_client = false;  ///< The worker must then print a result.
  bool allows_credits = false;
  std::optional<Percent> budget;  ///< In weekly points, for all runs of the task together.
};

}  // namespace cctask
