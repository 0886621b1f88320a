#pragma once

#include "guard/core/result.hpp"

namespace ccsim {

/// `ccsim check --exhaustive`.
ccguard::Result<int> run_exhaustive(bool as_json);

}  // namespace ccsim
