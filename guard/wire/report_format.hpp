#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "guard/core/merge.hpp"
#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"

// What the sensor reads: the status line's payload, the mod's, and the lines of its own log.
namespace ccguard {

/// The members that `report_from` looks at, for a selective reading.
inline constexpr auto report_keys =
    std::to_array<std::string_view>({"session_id",
                                     "cost",
                                     "total_api_duration_ms",
                                     "total_duration_ms",
                                     "rate_limits",
                                     "five_hour",
                                     "seven_day",
                                     "spend_limit",
                                     "used_percentage",
                                     "resets_at",
                                     "requested_at_ms",
                                     "ccguard_log",
                                     "ts",
                                     "version",
                                     "total_cost_usd",
                                     "model",
                                     "usage",
                                     "input_tokens",
                                     "output_tokens",
                                     "cache_read_input_tokens",
                                     "cache_creation_input_tokens"});

/// Epoch seconds, or ISO 8601.
std::optional<Instant> instant_of(const auto& value) {
  constexpr double most_seconds = 1e11;
  if (!string_of(value).empty()) return parse_timestamp(string_of(value));
  const auto seconds = number_between(value, 0, most_seconds);
  if (!seconds) return std::nullopt;
  return Instant{Duration{std::llround(*seconds * 1000)}};
}

/// A session's or a turn's id, cut to a length that keeps the state small.
std::string identifier_in(std::string_view text);
std::string identifier_of(const auto& value) {
  return identifier_in(string_of(value));
}

/// Leaves out whatever is missing, null or absurd.
Report report_from(const Json& payload);
Report report_from(const JsonValue& payload);
Result<Report> parse_report(std::string_view text);

/// A line of the readings log: the stored readings, in the shape of a payload.
std::string log_line(const Account& account, std::string_view session_id, Instant now);

}  // namespace ccguard
