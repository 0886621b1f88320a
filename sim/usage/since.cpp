#include "sim/usage/since.hpp"

#include <algorithm>

#include "guard/wire/text.hpp"
#include "sim/logs/written_time.hpp"

namespace ccsim {
using namespace ccguard;

Result<Instant> parse_since(Host& host, std::string_view text) {
  if (text == "all") return all_time;
  // A bare number would be seconds, and whoever types 7 or 20270104 means something else.
  if (const auto span = parse_span(text); span && !parse_number(trimmed(text))) {
    return std::max(host.now() - *span, all_time);
  }
  auto time = parse_written_time(text, DateOrder::day_first);
  if (!time) time = parse_written_time(joined({text, " 00:00"}), DateOrder::day_first);
  if (!time || time->depends_on_order) {
    return failure(R"("{}" is not all, a length of time such as 5h or 30d, or a date such as {})",
                   printable(text), format_timestamp(host.now()).substr(0, 10));
  }
  const Instant clock = time->on_the_clock;
  return clock - time->utc_offset.value_or(host.utc_offset(clock - host.utc_offset(clock)));
}

}  // namespace ccsim
