#pragma once

#include "guard/host/host.hpp"

namespace ccguard {

/// The process that we really are.
Host& posix_host();

}  // namespace ccguard
