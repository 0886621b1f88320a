#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "guard/core/result.hpp"
#include "guard/core/units.hpp"

namespace ccguard {

/// Ordered, so that a user's file keeps its order and ours read well.
using Json = nlohmann::ordered_json;

/// Parses a whole document. An error names the line and column.
Result<Json> parse_json(std::string_view text);

/// Parses an object, but keeps only members named in `keys`, a few levels deep, and no arrays. So
/// the result stays small whatever else a payload holds.
Result<Json> parse_selected(std::string_view text, std::span<const std::string_view> keys);

/// Never throws: bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& value, int indent = -1);

// Lookups that give null or nothing for a missing or ill-typed value.
const Json& member(const Json& object, std::string_view key);
std::string_view string_of(const Json& value);
std::optional<double> number_between(const Json& value, double least, double most);
std::optional<Duration> milliseconds_of(const Json& value);
std::optional<Instant> epoch_milliseconds_of(const Json& value);
std::optional<Percent> percent_of(const Json& value);

/// A whole number where it is one.
Json json_of(Percent percent);

}  // namespace ccguard
