#pragma once

#include <optional>

#include "sim/check/interleaver.hpp"

namespace ccsim {

struct Enumeration {
  std::string world;
  std::uint64_t states = 0;
  std::uint64_t endings = 0;  ///< Distinct ones, each held to the invariants.
  std::string invariant;      ///< The one that is broken, if any.
  std::string detail;
};

std::size_t small_world_count();

/// Tries every order of the system calls of two sensors and a gate, each with no fault and with
/// each single fault, up to the first violation. The programs are parameters so that a test can
/// break one.
Enumeration enumerate_world(std::size_t index, const Program& sensor, const Program& gate);

/// The same with the real sensor and gate.
Enumeration enumerate_world(std::size_t index);

}  // namespace ccsim
