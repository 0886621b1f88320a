#include "sim/logs/value_reader.hpp"

#include <algorithm>

#include "guard/core/window.hpp"
#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"
#include "sim/logs/written_number.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// The years 2001 to 2096. Outside them, a text is torn or is some other count.
constexpr Instant first_likely_time = from_epoch(1'000'000'000);
constexpr Instant last_likely_time = from_epoch(4'000'000'000);

/// No fraction of a window gets this far into overage.
constexpr double largest_fraction = 2;

/// In seconds, milliseconds, microseconds or nanoseconds: of recent times, the sizes lie far apart.
std::optional<Instant> from_any_epoch(double count) {
  constexpr double most_seconds = 1e11;
  while (count >= most_seconds) count /= 1000;
  return instant_of(count);
}

}  // namespace

void ValueReader::move_to(std::size_t line, Instant previous) {
  line_ = line;
  previous_ = previous;
}

std::optional<Instant> ValueReader::time(const Json& value) {
  if (value.is_number()) return from_any_epoch(value.get<double>());
  const auto at = time_in_text(value);
  return at >= first_likely_time && at < last_likely_time ? at : std::nullopt;
}

std::optional<Instant> ValueReader::time_in_text(const Json& value) {
  if (const auto number = parse_written_number(string_of(value))) {
    if (number->shortened) {
      status_ = ambiguous(value,
                          "is a time that a spreadsheet has rounded; use the original log, or "
                          "format the column as whole numbers and save it again");
    }
    return from_any_epoch(number->value);
  }
  const auto written = in_the_logs_order(value);
  if (!written) return std::nullopt;
  if (written->utc_offset) return written->on_the_clock - *written->utc_offset;
  return from_local(written->on_the_clock);
}

std::optional<WrittenTime> ValueReader::in_the_logs_order(const Json& value) {
  const auto text = trimmed(string_of(value));
  if (date_order_) return parse_written_time(text, *date_order_);
  const auto day_first = parse_written_time(text, DateOrder::day_first);
  if (day_first && !day_first->depends_on_order) return day_first;

  const auto month_first = parse_written_time(text, DateOrder::month_first);
  if (day_first.has_value() != month_first.has_value()) {
    date_order_ = day_first ? DateOrder::day_first : DateOrder::month_first;
  } else if (day_first && day_first->on_the_clock != month_first->on_the_clock) {
    status_ = ambiguous(value, "may have the day or the month first; write dates as YYYY-MM-DD");
  }
  return day_first ? day_first : month_first;
}

Instant ValueReader::from_local(Instant on_the_clock) {
  assume(Assumption::local_time);
  ++local_times_;
  // Near a change of the clocks, either side's offset may be the one.
  const Instant before = on_the_clock - host_.utc_offset(on_the_clock - 24h);
  const Instant after = on_the_clock - host_.utc_offset(on_the_clock + 24h);
  const auto fits = [&](Instant at) { return at + host_.utc_offset(at) == on_the_clock; };
  if (before == after || !fits(after)) return before;
  if (!fits(before)) return after;
  assume(Assumption::repeated_hour);
  return before >= previous_ ? before : after;
}

std::optional<Percent> ValueReader::usage(const Json& value, Scale scale) {
  auto number = number_between(value, 0, max_usage.points());
  if (value.is_string()) {
    auto text = trimmed(string_of(value));
    if (text.ends_with('%')) {
      text.remove_suffix(1);
      scale = Scale::percent;
    }
    if (const auto written = parse_written_number(text)) number = written->value;
  }
  if (!number) return std::nullopt;

  const auto used = percent_of(scale == Scale::fraction ? *number * 100 : *number);
  if (used && scale == Scale::presumably_percent) {
    had_percentage_ |= *number > largest_fraction;
    if (scale_doubt_ && used->hundredths % 100 != 0) {
      scale_doubt_ =
          ambiguous(value,
                    "may be a fraction or a percentage, as no usage in the log is over "
                    "2; write it with a % sign, or name it as five_hour_fraction is named");
    }
  }
  return used;
}

void ValueReader::assume(Assumption assumption, std::string_view detail) {
  assumptions_.note(assumption, [&] { return place_in(log_name_, line_, detail); });
}

std::string ValueReader::place() const {
  return place_in(log_name_, line_);
}

Result<> ValueReader::final_status() const {
  return had_percentage_ ? Result<>{} : scale_doubt_;
}

Result<> ValueReader::ambiguous(const Json& value, std::string_view why) const {
  return failure("{}: {} {}", place(), quoted_value(value), why);
}

std::string quoted_value(const Json& value) {
  constexpr std::size_t longest = 48;
  return printable(to_text(value.is_string() ? Json(string_of(value).substr(0, longest)) : value));
}

}  // namespace ccsim
