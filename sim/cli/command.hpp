#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "guard/core/result.hpp"

namespace ccsim {

inline constexpr int exit_good = 0;
inline constexpr int exit_finding = 1;
inline constexpr int exit_wrong_use = 2;

/// A subcommand, and what to do if it is chosen. An error is printed, and exits 1.
struct Command {
  CLI::App* app;
  std::function<ccguard::Result<int>()> run;
};

}  // namespace ccsim
