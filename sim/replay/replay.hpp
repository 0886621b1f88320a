#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "guard/core/settings.hpp"
#include "sim/logs/history.hpp"
#include "sim/replay/usage_series.hpp"

namespace ccsim {

/// The first reading of a window's period at which the gate would block.
struct Stop {
  ccguard::Window window = ccguard::Window::five_hour;
  ccguard::Percent used;
  ccguard::Instant at;
  ccguard::Instant until;
  bool at_estimated = false;

  bool operator==(const Stop&) const = default;
};

/// What the guard would have done over a history.
struct Replay {
  ccguard::PerWindow<std::optional<ccguard::Percent>> thresholds;
  std::size_t readings = 0;  ///< Records, with or without limits.
  std::size_t usable_readings = 0;
  std::size_t skipped = 0;
  std::size_t sessions = 0;
  std::size_t estimated_times = 0;
  ccguard::PerWindow<std::optional<ccguard::Percent>> peaks;  ///< Of the readings it accepted.
  ccguard::PerWindow<UsageSeries> usage;
  std::vector<Stop> stops;  ///< The earliest first.
  std::vector<std::string> assumptions;
};

/// Why a replay with no usable reading is a failure, and not one with no stops.
inline constexpr std::string_view no_usable_limits =
    "no record shows the usage and the reset time of an open window; only sessions on a "
    "subscription have limits";

/// Takes each record through the sensor's merge, then asks the gate's rules about a prompt typed in
/// that session. The guard counts as on, whatever `settings` say.
ccguard::Result<Replay> replay_logs(ccguard::Host& host, std::span<const std::string> paths,
                                    const ccguard::Settings& settings, const OnSkip& on_skip,
                                    const OnProgress& on_progress = {});

Replay replay_records(std::span<const Record> records, const ccguard::Settings& settings);

/// How long at least one stop lasts.
ccguard::Duration blocked_time(const Replay& replay);

}  // namespace ccsim
