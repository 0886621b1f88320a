#pragma once

#include "guard/task/core/runner.hpp"
#include "guard/task/system/ledger.hpp"
#include "guard/task/system/recipe.hpp"

namespace cctask {

/// Runs the batch on this machine. `manifest` is what the ledger has recovered.
Result<RunEnd> run_here(Ledger& ledger, Manifest manifest, const Recipe& recipe,
                        const Policy& policy);

}  // namespace cctask
