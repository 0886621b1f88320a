#pragma once

#include "guard/task/core/runner.hpp"
#include "guard/task/system/ledger.hpp"

namespace cctask {

/// What to run for each item.
struct Recipe {
  std::optional<std::string> prompt;
  std::vector<std::string> words;  ///< The client's flags, or with no prompt the command.
  std::string check;
  std::string verify;
  std::string finalize;
  std::string push_to;
  Duration silence = 1200s;
  Duration timeout = 2h;
  bool retry_failed = false;
};

/// Mends what the last stop left, and runs the batch on this machine.
Result<RunEnd> run_here(Ledger& ledger, const Recipe& recipe, Policy policy);

}  // namespace cctask
