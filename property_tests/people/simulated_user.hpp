#pragma once

#include <vector>

#include "sim/logs/record.hpp"

namespace ccsim {

enum class Life : std::uint8_t {
  steady,
  /// Their pace drifts by up to 15% a week. One week in ten is a crunch, with longer days at one
  /// and a half times the pace, and no weekend. One in twelve is a holiday.
  changing,
};

/// The status line records of a made-up user with no guard, from a weekly reset on. The seed
/// decides their hours, days off, burn rate and burstiness. It shares nothing with the fit, which
/// it tests.
std::vector<Record> simulated_history(std::uint64_t seed, int weeks, Life life = Life::steady);

}  // namespace ccsim
