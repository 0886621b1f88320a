#include "sim/logs/written_time.hpp"

#include <algorithm>
#include <sstream>
#include <string>

#include "guard/wire/date_library.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

bool remove_ending(std::string_view& text, std::string_view ending) {
  if (!text.ends_with(ending)) return false;
  text = trimmed(text.substr(0, text.size() - ending.size()));
  return true;
}

/// The format of a day that can be read in one way only.
const char* fixed_day_format(std::string_view day) {
  constexpr std::size_t year_size = 4;
  const auto mark = day.find_first_of("-/.");
  if (mark == year_size) return day[mark] == '/' ? "%Y/%m/%d" : "%F";
  const bool names_month = std::ranges::any_of(day, [](char each) { return each >= 'A'; });
  if (names_month) return mark == std::string_view::npos ? "%d %b %Y" : "%d-%b-%Y";
  return day.find('.') != std::string_view::npos ? "%d.%m.%Y" : nullptr;
}

const char* clock_format(std::string_view clock) {
  return clock.find_first_of("Mm") != std::string_view::npos ? "%I:%M %p" : "%H:%M";
}

}  // namespace

std::optional<WrittenTime> parse_written_time(std::string_view text, DateOrder order) {
  bool in_utc = remove_ending(text, "UTC");
  in_utc |= remove_ending(text, "Z");
  const auto day_size = text.find_last_of("T ", text.find(':'));
  if (day_size == std::string_view::npos) return std::nullopt;
  const auto day = trimmed(text.substr(0, day_size));
  std::string clock{text.substr(day_size + 1)};
  std::ranges::replace(clock, ',', '.');
  const Duration seconds = cut_seconds(clock).value_or(0s);
  const auto offset = cut_utc_offset(clock);

  const char* fixed = fixed_day_format(day);
  const char* ordered = order == DateOrder::day_first ? "%d/%m/%Y" : "%m/%d/%Y";
  const auto format = fmt::format("{} {}", fixed != nullptr ? fixed : ordered, clock_format(clock));
  std::istringstream stream{fmt::format("{} {}", day, trimmed(clock))};
  date::fields<std::chrono::seconds> fields;
  fields.has_tod = true;
  date::from_stream(stream, format.c_str(), fields);
  const bool whole = !stream.fail() && stream.peek() == std::istringstream::traits_type::eof();
  if (!whole || !fields.ymd.ok() || !fields.tod.in_conventional_range()) return std::nullopt;

  WrittenTime time{.on_the_clock = date::sys_days{fields.ymd} + fields.tod.to_duration() + seconds,
                   .depends_on_order = fixed == nullptr};
  if (in_utc) time.utc_offset = 0s;
  if (offset) time.utc_offset = offset;
  return time;
}

}  // namespace ccsim
