#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/core/settings.hpp"
#include "sim/cli/command.hpp"

namespace ccsim {

/// Which logs to replay, and at which thresholds.
struct LogOptions {
  std::vector<std::string> logs;
  ccguard::PerWindow<std::optional<std::string>> thresholds;

  /// Adds LOG, --5h, --7d and --spend.
  void add_to(CLI::App& command);

  /// The user's own settings, under the flags. An error is wrong use.
  [[nodiscard]] Result<ccguard::Settings> settings(ccguard::Host& host) const;

  /// Those that are named, or else the sensor's own.
  [[nodiscard]] Result<std::vector<std::string>> paths(ccguard::Host& host) const;
};

}  // namespace ccsim
