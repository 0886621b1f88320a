#include "sim/logs/record_format.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

using Keys = std::span<const std::string_view>;

constexpr auto wrapper_keys = std::to_array<std::string_view>({"payload", "data", "input_data"});
constexpr auto time_keys =
    std::to_array<std::string_view>({"ts", "timestamp", "time", "observed_at", "written_at"});
constexpr auto reset_keys = std::to_array<std::string_view>({"resets_at", "resetsAt"});
constexpr auto event_keys = std::to_array<std::string_view>(
    {"rate_limit_info", "unifiedWindows", "rateLimitType", "status"});
constexpr auto usage_keys =
    std::to_array<std::string_view>({"used_percentage", "used", "fraction", "utilization"});

/// A window beside the time, as in `{"five_hour": 37, "five_hour_resets_at": ...}`.
constexpr PerWindow<std::string_view> flat_reset_keys{
    {"five_hour_resets_at", "seven_day_resets_at", "spend_limit_resets_at"}};

const Json& first_member(const Json& object, Keys keys) {
  for (const auto key : keys) {
    if (const Json& value = member(object, key); !value.is_null()) return value;
  }
  return member(object, keys.front());
}

bool holds_report(const Json& object) {
  const auto has_window = [&](Window window) { return object.contains(window_traits[window].key); };
  return member(object, "session_id").is_string() || member(object, "rate_limits").is_object() ||
         member(object, "rate_limit_info").is_object() ||
         std::ranges::any_of(all_windows, has_window);
}

/// A window's usage and reset as the log has them.
struct WrittenWindow {
  const Json& usage;
  Scale scale;
  const Json& reset;
};

/// Of stream-json's `rate_limit_event`. It may tell only of the window that is nearest its limit.
WrittenWindow window_of_event(const Json& info, std::string_view key) {
  static const Json all_used = 1;
  const Json& listed = member(member(info, "unifiedWindows"), key);
  const bool alone = listed.is_null() && string_of(member(info, "rateLimitType")) == key;
  const Json& window = alone ? info : listed;
  const Json& usage = member(window, "utilization");
  const bool at_the_wall = usage.is_null() && string_of(member(window, "status")) == "rejected";
  return {at_the_wall ? all_used : usage, Scale::fraction, first_member(window, reset_keys)};
}

WrittenWindow find_window(const Json& payload, Window window) {
  const auto key = window_traits[window].key;
  if (const Json& info = member(payload, "rate_limit_info"); info.is_object()) {
    return window_of_event(info, key);
  }
  const Json& limits = member(payload, "rate_limits");
  const Json& found = member(limits.is_object() ? limits : payload, key);
  if (!found.is_object()) {
    return {found, Scale::presumably_percent, member(payload, flat_reset_keys[window])};
  }
  Scale scale = found.contains("fraction") ? Scale::fraction : Scale::presumably_percent;
  if (found.contains("used_percentage")) scale = Scale::percent;
  return {first_member(found, usage_keys), scale, first_member(found, reset_keys)};
}

std::optional<Reading> read_window(const Json& payload, Window window, ValueReader& values) {
  const auto [usage, scale, reset] = find_window(payload, window);
  if (usage.is_null() && reset.is_null()) return std::nullopt;
  const auto used = values.usage(usage, scale);
  const auto resets_at = values.time(reset);
  if (used && resets_at) {
    return Reading{*used, std::chrono::round<std::chrono::seconds>(*resets_at)};
  }
  // A window that has not begun has no reset.
  if (used != 0_pct) {
    values.assume(Assumption::unusable_window,
                  fmt::format("{} has the {} {}", window_traits[window].key,
                              used ? "reset time" : "usage", quoted_value(used ? reset : usage)));
  }
  return std::nullopt;
}

/// The outermost time that the record gives.
const Json& find_time(const Json& object, const Json& payload) {
  const Json& info = member(payload, "rate_limit_info");
  for (const Json* holder : {&object, &payload, &info}) {
    if (const Json& time = first_member(*holder, time_keys); !time.is_null()) return time;
  }
  return first_member(member(info, "unifiedWindows"), time_keys);
}

/// Scripts that build JSON by hand write numbers as text.
std::optional<Duration> duration_in_text(const Json& value) {
  const auto number = parse_number(string_of(value));
  return number ? milliseconds_of(*number) : std::nullopt;
}

/// What the sensor itself could read stands as it read it.
void fill_gaps(Report& report, const Json& payload, ValueReader& values) {
  const Json& cost = member(payload, "cost");
  if (!report.api_time) report.api_time = duration_in_text(member(cost, "total_api_duration_ms"));
  if (!report.session_age) report.session_age = duration_in_text(member(cost, "total_duration_ms"));
  for (const Window window : all_windows) {
    auto& reading = report.readings[window];
    if (!reading) reading = read_window(payload, window, values);
  }
}

/// The merge tells news from a repeat by the session. With none, the log's order is all there is.
void settle_freshness(Report& report, const Json& payload, ValueReader& values) {
  if (report.requested_at || report.readings == Readings{}) return;
  const bool of_one_response = payload.contains("rate_limit_info");
  if (!of_one_response && !report.session_id.empty()) return;
  if (!of_one_response) values.assume(Assumption::no_session);
  report.requested_at = Instant::max();
}

}  // namespace

Result<Json> parse_record_object(std::string_view text) {
  static const auto keys = [] {
    std::vector<std::string_view> all;
    for (const Keys part :
         std::initializer_list<Keys>{report_keys, wrapper_keys, time_keys, reset_keys, event_keys,
                                     usage_keys, flat_reset_keys.values}) {
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }();
  return parse_selected(text, keys);
}

Result<Record> record_from(const Json& object, ValueReader& values) {
  const Json& wrapped = first_member(object, wrapper_keys);
  const Json& payload = holds_report(wrapped) ? wrapped : object;
  if (!holds_report(payload)) return failure(R"(an object with no "session_id" and no limits)");

  const Json& time = find_time(object, payload);
  const auto at = values.time(time);
  if (!at && !time.is_null()) {
    return failure(
        "the time {} is neither an epoch nor a date and time such as 2027-01-15T08:00:00Z",
        quoted_value(time));
  }
  Record record{report_from(payload), at.value_or(Instant{}), !at};
  fill_gaps(record.report, payload, values);
  settle_freshness(record.report, payload, values);
  return record;
}

}  // namespace ccsim
