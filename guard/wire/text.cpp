#include "guard/wire/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>

#include "guard/wire/date_library.hpp"

namespace ccguard {
namespace {

constexpr std::string_view decimal_characters = "0123456789.";
constexpr Duration longest_span = std::chrono::days{3650};

/// A time in its parts, for fmt. Not date::format: setting up a stream's locale costs more than the
/// rest of a refusal.
struct Civil {
  std::chrono::sys_days day;
  std::chrono::year_month_day date;
  std::chrono::hh_mm_ss<Duration> time;

  static Civil of(Instant at) {
    const auto day = std::chrono::floor<std::chrono::days>(at);
    return {day, day, std::chrono::hh_mm_ss{at - day}};
  }
};

std::optional<Duration> unit_named(std::string_view name) {
  if (name == "s" || name == "sec") return 1s;
  if (name == "m" || name == "min") return 1min;
  if (name == "h") return 1h;
  if (name == "d") return 24h;
  return std::nullopt;
}

/// Takes `count` characters, or all that there are, off the front of `text`.
std::string_view take(std::string_view& text, std::size_t count) {
  const auto taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return trimmed(taken);
}

std::optional<double> milliseconds_in(std::string_view text) {
  if (const auto seconds = parse_number(text)) return *seconds * 1000;
  if (text.empty()) return std::nullopt;
  double total = 0;
  while (!text.empty()) {
    const auto count = parse_number(take(text, text.find_first_not_of(decimal_characters)));
    const auto unit = unit_named(take(text, text.find_first_of(decimal_characters)));
    if (!count || !unit) return std::nullopt;
    total += *count * static_cast<double>(unit->count());
  }
  return total;
}

}  // namespace

std::string format_points(Percent percent) {
  const auto size = std::abs(std::int64_t{percent.hundredths});
  std::string text = fmt::format_int{size / 100}.str();
  if (percent.hundredths < 0) text.insert(0, 1, '-');
  if (size % 100 != 0) text += {'.', static_cast<char>('0' + size / 10 % 10)};
  if (size % 10 != 0) text += static_cast<char>('0' + size % 10);
  return text;
}

std::string format_percent(Percent percent) {
  return format_points(percent) + '%';
}

std::string format_span(Duration span) {
  const auto seconds = whole_seconds(std::max(span, Duration{}));
  const auto minutes = seconds / 60;
  const auto hours = minutes / 60;
  if (minutes == 0) return fmt::format(FMT_COMPILE("{}s"), seconds);
  if (hours == 0) return fmt::format(FMT_COMPILE("{}m"), minutes);
  if (hours < 24) return fmt::format(FMT_COMPILE("{}h{:02}m"), hours, minutes % 60);
  return fmt::format(FMT_COMPILE("{}d{}h"), hours / 24, hours % 24);
}

std::string format_moment(Instant at, Duration utc_offset) {
  constexpr std::array weekdays{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
  constexpr std::array months{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                              "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  const auto [day, date, time] = Civil::of(at + utc_offset);
  return fmt::format("{} {} {} {:02}:{:02}", weekdays.at(std::chrono::weekday{day}.c_encoding()),
                     unsigned{date.day()}, months.at(unsigned{date.month()} - 1),
                     time.hours().count(), time.minutes().count());
}

std::string format_timestamp(Instant at) {
  const auto [day, date, time] = Civil::of(at);
  return fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z"), int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, time.hours().count(),
                     time.minutes().count(), time.seconds().count());
}

std::string printable(std::string_view text) {
  const auto is_visible_ascii = [](char each) { return each >= ' ' && each <= '~'; };
  if (std::ranges::all_of(text, is_visible_ascii)) return std::string{text};
  std::string safe;
  safe.reserve(text.size());
  unsigned char previous = 0;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    const bool c1_control = previous == 0xC2 && byte >= 0x80 && byte < 0xA0;
    if (c1_control) safe.pop_back();
    safe += byte < 0x20 || byte == 0x7F || c1_control ? '?' : character;
    previous = byte;
  }
  return safe;
}

std::string printable_lines(std::string_view text) {
  std::string safe;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    safe += printable(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return safe + printable(text);
}

std::string shell_quoted(std::string_view text) {
  std::string word = "'";
  for (const char character : text) word += character == '\'' ? R"('\'')" : std::string{character};
  return word + "'";
}

std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char each) {
    return each == ' ' || each == '\t' || each == '\r' || each == '\n';
  };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<double> parse_float(std::string_view text) {
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  const bool took_all = error == std::errc{} && end == text.data() + text.size();
  if (!took_all || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<double> parse_number(std::string_view text) {
  if (const auto whole = short_whole_number(text)) return static_cast<double>(*whole);
  const auto is_decimal = [](char each) { return (each >= '0' && each <= '9') || each == '.'; };
  return std::ranges::all_of(text, is_decimal) ? parse_float(text) : std::nullopt;
}

Result<Duration> parse_span(std::string_view text) {
  const auto milliseconds = milliseconds_in(trimmed(text));
  if (!milliseconds || *milliseconds > static_cast<double>(longest_span.count())) {
    return failure("\"{}\" is not a length of time such as 900, 15m or 1h30m", printable(text));
  }
  return Duration{std::llround(*milliseconds)};
}

std::optional<Duration> cut_seconds(std::string& time) {
  const auto colon = time.find_first_not_of(decimal_characters, time.find(':') + 1);
  if (colon == std::string::npos || time[colon] != ':') return std::nullopt;
  const auto size = time.find_first_not_of(decimal_characters, colon + 1) - colon;
  const auto seconds = parse_number(std::string_view{time}.substr(colon + 1, size - 1));
  if (!seconds || *seconds >= 60) return std::nullopt;
  time.erase(colon, size);
  return std::chrono::floor<Duration>(std::chrono::microseconds{std::llround(*seconds * 1e6)});
}

std::optional<Duration> cut_utc_offset(std::string& time) {
  const auto sign = time.find_first_of("+-", time.find(':'));
  if (sign == std::string::npos) return std::nullopt;
  std::string digits = time.substr(sign + 1);
  if (digits.size() > 3 && digits[digits.size() - 3] == ':') digits.erase(digits.size() - 3, 1);
  if (digits.size() == 2) digits += "00";
  if (digits.size() < 3 || digits.size() > 4 ||
      digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  const int hours = std::stoi(digits) / 100;
  const int minutes = std::stoi(digits) % 100;
  if (hours > 23 || minutes > 59) return std::nullopt;
  const Duration offset = (hours * 1h + minutes * 1min) * (time[sign] == '-' ? -1 : 1);
  time.erase(sign);
  return offset;
}

std::optional<Instant> parse_timestamp(std::string_view text) {
  std::string zoned{text};
  if (zoned.ends_with('Z')) zoned.replace(zoned.size() - 1, 1, "+00:00");
  const auto seconds = cut_seconds(zoned);
  const auto offset = cut_utc_offset(zoned);
  if (!seconds || !offset) return std::nullopt;
  std::istringstream stream{zoned};
  Instant minute;
  // As ISO 8601 has it, or as Python's str() writes it.
  date::from_stream(stream, zoned.find('T') != std::string::npos ? "%FT%H:%M" : "%F %H:%M", minute);
  if (stream.fail() || stream.peek() != std::istringstream::traits_type::eof()) return std::nullopt;
  return minute + *seconds - *offset;
}

}  // namespace ccguard
