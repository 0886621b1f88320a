#include "sim/logs/written_time.hpp"

// GCC 12 sees an uninitialised value in date.h, on a path where the stream has failed already.
#ifndef __clang__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#ifndef __clang__
#pragma GCC diagnostic pop
#endif

#include <algorithm>
#include <sstream>
#include <string>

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

std::string clock_format(std::string_view clock) {
  const auto zone = std::min(clock.find_first_of("+-"), clock.size());
  const bool twelve_hours = clock.find_first_of("Mm") != std::string_view::npos;
  std::string format = twelve_hours ? "%I:%M" : "%H:%M";
  if (std::ranges::count(clock.substr(0, zone), ':') > 1) format += ":%S";
  if (twelve_hours) format += " %p";
  if (zone < clock.size())
    format += clock.find(':', zone) == std::string_view::npos ? " %z" : " %Ez";
  return format;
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

  const char* fixed = fixed_day_format(day);
  const char* ordered = order == DateOrder::day_first ? "%d/%m/%Y" : "%m/%d/%Y";
  const auto format = fmt::format("{} {}", fixed != nullptr ? fixed : ordered, clock_format(clock));
  std::istringstream stream{fmt::format("{} {}", day, clock)};
  date::fields<std::chrono::nanoseconds> fields;
  fields.has_tod = true;
  constexpr auto no_offset = std::chrono::minutes::min();
  auto offset = no_offset;
  date::from_stream(stream, format.c_str(), fields, static_cast<std::string*>(nullptr), &offset);
  const bool whole = !stream.fail() && stream.peek() == std::istringstream::traits_type::eof();
  if (!whole || !fields.ymd.ok() || !fields.tod.in_conventional_range()) return std::nullopt;

  WrittenTime time{.on_the_clock = date::sys_days{fields.ymd} +
                                   std::chrono::floor<Duration>(fields.tod.to_duration()),
                   .depends_on_order = fixed == nullptr};
  if (in_utc) time.utc_offset = 0s;
  if (offset != no_offset) time.utc_offset = offset;
  return time;
}

}  // namespace ccsim
