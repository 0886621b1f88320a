#include "sim/logs/record.hpp"

#include <algorithm>
#include <array>

#include "guard/wire/report_format.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

constexpr std::string_view wrapped_key = "payload";

constexpr auto record_keys = [] {
  std::array<std::string_view, report_keys.size() + 1> keys{wrapped_key};
  std::ranges::copy(report_keys, keys.begin() + 1);
  return keys;
}();

}  // namespace

Result<Json> parse_record_object(std::string_view text) {
  return parse_selected(text, record_keys);
}

Result<Record> record_from(const Json& object) {
  const Json& wrapped = member(object, wrapped_key);
  const Json& payload = wrapped.is_object() ? wrapped : object;
  if (!member(payload, "session_id").is_string() && !member(payload, "rate_limits").is_object()) {
    return failure(R"(an object with no "session_id" and no "rate_limits")");
  }
  const Json& stamp = member(object, "ts");
  const auto at = instant_of(stamp);
  if (!at && !stamp.is_null()) {
    return failure(R"("ts" is neither epoch seconds nor ISO 8601 with a zone)");
  }
  return Record{report_from(payload), at.value_or(Instant{}), !at};
}

}  // namespace ccsim
