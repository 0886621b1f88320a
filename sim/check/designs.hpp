#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "sim/audit/violation.hpp"
#include "sim/world/guard.hpp"

namespace ccsim {

/// A guard with a known flaw, as a wrapper around the real one. A check that misses one is too
/// weak.
struct Design {
  std::string_view name;
  std::string_view flaw;
  Invariant breaks;
  std::unique_ptr<Guard> (*wrap)(std::unique_ptr<Guard> real);
  bool needs_bytes = false;  ///< Its flaw is in what level rules does not run.
};

std::span<const Design> flawed_designs();

/// Null if there is none of that name.
const Design* find_design(std::string_view name);

}  // namespace ccsim
