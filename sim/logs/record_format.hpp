#pragma once

#include <string_view>

#include "sim/logs/draft.hpp"
#include "sim/logs/fields.hpp"
#include "sim/logs/value_reader.hpp"

namespace ccsim {

/// For a person whose file holds none.
inline constexpr std::string_view expected_records =
    R"(Claude Code's status line payloads (JSON objects with "session_id" or "rate_limits"), bare, )"
    R"(after a time or in a wrapper; state lines with "five_hour"; stream-json; Claude Desktop's )"
    R"(plan-usage-history.json; or CSV with a header such as time,five_hour_pct,five_hour_resets_at)";

/// Reads the values of a record's fields. One with no time has `at_estimated` set.
ccguard::Result<Draft> draft_from(Fields fields, ValueReader& values);

/// Notes the names as left out, unless there are none.
void note_left_out(const std::vector<std::string>& names, ValueReader& values);

}  // namespace ccsim
