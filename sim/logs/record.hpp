#pragma once

#include <optional>
#include <string_view>

#include "guard/core/merge.hpp"
#include "guard/wire/json.hpp"

// The shapes that a record of a log may have.
namespace ccsim {

/// For a person whose file holds none.
inline constexpr std::string_view expected_records =
    R"(Claude Code's status line payloads (JSON objects with "session_id" or "rate_limits"), )"
    R"(bare or as {"ts": EPOCH, "payload": {...}}, or the readings log of `ccguard sensor`)";

/// A report, and when the sensor got it.
struct Record {
  ccguard::Report report;
  ccguard::Instant at;
  bool at_estimated = false;  ///< The log does not say.
};

/// Parses a JSON object, keeping what `record_from` looks at.
ccguard::Result<ccguard::Json> parse_record_object(std::string_view text);

/// Where `at_estimated` is set, `at` is left for a TimeEstimator to give.
ccguard::Result<Record> record_from(const ccguard::Json& object);

}  // namespace ccsim
