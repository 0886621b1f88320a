#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "guard/core/units.hpp"

namespace ccsim {

/// Of a date such as 01/02/2027.
enum class DateOrder : std::uint8_t { day_first, month_first };

struct WrittenTime {
  ccguard::Instant on_the_clock;  ///< As if its zone were UTC.
  std::optional<ccguard::Duration> utc_offset;
  bool depends_on_order = false;
};

/// A date, a time of day and perhaps a zone: ISO 8601, "2027-01-15 08:00 UTC", "15.01.2027 08:00",
/// "15 Jan 2027 08:00", "1/15/2027 8:00:00 AM".
std::optional<WrittenTime> parse_written_time(std::string_view text, DateOrder order);

}  // namespace ccsim
