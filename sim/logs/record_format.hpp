#pragma once

#include <cstddef>
#include <string_view>

#include "sim/logs/record.hpp"
#include "sim/logs/value_reader.hpp"

// The shapes that a record of a log may have.
namespace ccsim {

/// For a person whose file holds none.
inline constexpr std::string_view expected_records =
    R"(Claude Code's status line payloads (JSON objects with "session_id" or "rate_limits"), bare, )"
    R"(after a time or in a wrapper; state lines with "five_hour"; stream-json; or CSV with a )"
    R"(header such as time,five_hour_pct,five_hour_resets_at)";

/// What a log holds at one place, be it JSON or a row of a table.
struct LogEntry {
  std::size_t line = 0;
  ccguard::Result<ccguard::Json> object;  ///< Or why it is skipped.
};

/// Parses a JSON object, keeping what `record_from` looks at.
ccguard::Result<ccguard::Json> parse_record_object(std::string_view text);

/// Where `at_estimated` is set, `at` is left for a TimeEstimator to give.
ccguard::Result<Record> record_from(const ccguard::Json& object, ValueReader& values);

}  // namespace ccsim
