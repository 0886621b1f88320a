#pragma once

#include <array>
#include <cstdint>

namespace ccsim {

/// Why a request past a limit is no fault of the guard's. docs/check.md has the terms of each.
enum class Excuse : std::uint8_t {
  in_flight,
  bypassed,
  snoozed,
  off,
  stale_reading,
  missing_reading,
  unhooked,
  unforeseen,
};

constexpr auto names_of(Excuse) {
  return std::array{"in_flight",     "bypassed",        "snoozed",  "off",
                    "stale_reading", "missing_reading", "unhooked", "unforeseen"};
}

using ExcuseCounts = std::array<std::uint64_t, names_of(Excuse{}).size()>;

}  // namespace ccsim
