#pragma once

#include <string>

#include "guard/core/result.hpp"
#include "guard/host/host.hpp"

namespace ccguard {

/// One JSON value from stdin. Returns as soon as it is whole, since the pipe may stay open, and
/// gives up on one that is past the limits or stops coming.
/// Every byte read is added to `received`, if given, be the value good or bad.
Result<std::string> read_payload(Host& host, std::string* received = nullptr);

}  // namespace ccguard
