#pragma once

#include <climits>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "guard/core/result.hpp"
#include "guard/core/window.hpp"
#include "guard/wire/json_reader.hpp"

namespace ccguard {

/// Ordered, so that a user's file keeps its order and ours read well.
using Json = nlohmann::ordered_json;

/// Parses a whole document. An error names the line and column.
Result<Json> parse_json(std::string_view text);

/// What `JsonDocument::read_selected` keeps, as a tree that needs the text no longer.
Result<Json> parse_selected(std::string_view text, std::span<const std::string_view> keys);

/// Never throws: bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& value, int indent = -1);

/// The same, to stand in a page's script element.
std::string to_script_text(const Json& value);

// Lookups that give null or nothing for a missing or ill-typed value. Each has a twin for a
// JsonValue, and those that are built on them take either.
const Json& member(const Json& object, std::string_view key);
std::string_view string_of(const Json& value);
std::optional<double> number_of(const Json& value);

inline std::string text_in(const auto& object, std::string_view key) {
  return std::string{string_of(member(object, key))};
}

inline std::optional<double> number_between(const auto& value, double least, double most) {
  const double number = number_of(value).value_or(NAN);
  if (number >= least && number <= most) return number;
  return std::nullopt;
}

inline std::optional<Duration> milliseconds_of(const auto& value) {
  constexpr double most = 1e14;  // About the year 5000. Sums of such times are far from overflow.
  const auto number = number_between(value, 0, most);
  if (!number) return std::nullopt;
  return Duration{std::llround(*number)};
}

inline std::optional<Instant> epoch_milliseconds_of(const auto& value) {
  const auto since_epoch = milliseconds_of(value);
  if (!since_epoch) return std::nullopt;
  return Instant{*since_epoch};
}

inline std::optional<Percent> percent_of(const auto& value) {
  const auto points = number_between(value, 0, max_usage.points());
  if (!points) return std::nullopt;
  return Percent::of(*points);
}

/// Zero if it is none.
int pid_of(const auto& value) {
  return static_cast<int>(number_between(value, 1, INT_MAX).value_or(0));
}

/// A whole number where it is one.
Json json_of(Percent percent);

/// A copy that needs its document no longer.
Json tree_of(const JsonValue& value);

}  // namespace ccguard
