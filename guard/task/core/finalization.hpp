#pragma once

#include "guard/task/core/pacing.hpp"

namespace cctask {

/// Runs --finalize at the first desk, once no other work is under way. Gives false if the user
/// interrupts. It cannot be repeated, so its start is recorded first, and a start with no end needs
/// a person.
Result<bool> finalize(Workshop& shop, Pacing& pacing, Manifest& manifest, const Policy& policy);

}  // namespace cctask
