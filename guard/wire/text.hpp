#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "guard/core/result.hpp"
#include "guard/core/units.hpp"

// Times and shares as people write and read them.
namespace ccguard {

/// Some editors put it at the start of a file.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// The parts one after another, with one allocation where `+` would make several.
inline std::string joined(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const auto part : parts) size += part.size();
  std::string whole(size, '\0');
  char* end = whole.data();
  for (const auto part : parts) end += part.copy(end, part.size());
  return whole;
}

/// At most the first `most` bytes, and no half of a letter.
constexpr std::string_view first_bytes(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() &&
         (static_cast<unsigned char>(text[most]) & 0xC0) == 0x80) {
    --most;
  }
  return text.substr(0, most);
}

/// "14", "89.5".
std::string format_points(Percent percent);

/// "14%", "89.5%".
std::string format_percent(Percent percent);

/// The two largest units: "45s", "12m", "2h05m", "3d4h".
std::string format_span(Duration span);

/// "Sat 2 Jan 15:40", on a clock that is `utc_offset` ahead of UTC.
std::string format_moment(Instant at, Duration utc_offset);

/// "2027-01-02T15:40:00Z".
std::string format_timestamp(Instant at);

/// With control characters made harmless, for text from a file that goes to a terminal.
std::string printable(std::string_view text);

/// The same for the whole of what a command prints: its line breaks stay.
std::string printable_lines(std::string_view text);

/// As one word of a POSIX shell, whatever it holds.
std::string shell_quoted(std::string_view text);

/// Sixteen hex digits that stand for the text, the same in every build. Not proof against forgery.
std::string fingerprint(std::string_view text);

std::string_view trimmed(std::string_view text);

/// Most numbers are such. A double holds each exactly, so it needs no rounding.
[[gnu::always_inline]] inline std::optional<std::int64_t> short_whole_number(
    std::string_view text) {
  if (text.empty() || text.size() > std::numeric_limits<double>::digits10) return std::nullopt;
  std::int64_t whole = 0;
  for (const char character : text) {
    const std::int64_t digit = character - '0';
    if (digit < 0 || digit > 9) return std::nullopt;
    whole = whole * 10 + digit;
  }
  return whole;
}

/// A finite number, which may have a sign and an exponent, and nothing after it.
std::optional<double> parse_float(std::string_view text);

/// A plain decimal number, and nothing after it.
std::optional<double> parse_number(std::string_view text);

/// Seconds, or a sum of units: "900", "15m", "1h30m", "2d".
Result<Duration> parse_span(std::string_view text);

// Each takes its part out of a text such as "15:40:07.5+01:00", if it is sound. These must not be
// left to date.h, whose %S, %T and %z have undefined behaviour on text that does not fit.
std::optional<Duration> cut_seconds(std::string& time);
std::optional<Duration> cut_utc_offset(std::string& time);

/// ISO 8601 with a zone, as "2027-01-02T15:40:00Z".
std::optional<Instant> parse_timestamp(std::string_view text);

}  // namespace ccguard
