#pragma once

#include <memory>
#include <string>
#include <vector>

#include "property_tests/binary/login.hpp"

namespace ccguard::bench {

/// One way to start a process, and what it must print: a wrong answer may be a fast one.
struct Run {
  process::Launch launch;
  std::string prints;  ///< A part of its output. If empty, it must print nothing.
};

/// A row of the table.
struct Case {
  std::string name;
  std::unique_ptr<binary::Login> login;  ///< Its own, so that no case changes another's state.
  std::vector<Run> runs;                 ///< They take turns.
  std::size_t at_once = 1;               ///< Copies that start together. The time is for each.
  std::chrono::milliseconds rest{};      ///< Between two runs, at least.
};

/// The first is the yardstick: a shell script that only tests for a file.
std::vector<Case> latency_cases();

}  // namespace ccguard::bench
