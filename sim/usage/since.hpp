#pragma once

#include <string_view>

#include "guard/core/result.hpp"
#include "guard/host/host.hpp"

namespace ccsim {

/// Earlier than any transcript.
inline constexpr ccguard::Instant all_time{};

/// "all", a span back from now ("5h"), or a date with perhaps a time, local unless it has a zone.
ccguard::Result<ccguard::Instant> parse_since(ccguard::Host& host, std::string_view text);

}  // namespace ccsim
