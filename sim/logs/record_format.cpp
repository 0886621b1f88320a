#include "sim/logs/record_format.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

const Json& value_of(const FieldValue* given) {
  static const Json absent;
  return given != nullptr ? given->value : absent;
}

/// With the zone that its name gives. An epoch needs none.
Json with_zone(const FieldValue& time) {
  const auto text = string_of(time.value);
  const bool lacks_zone = text.find(':') != std::string_view::npos && !text.ends_with("UTC");
  return time.field.in_utc && lacks_zone ? Json(fmt::format("{} UTC", text)) : time.value;
}

/// The day and the time of day may be two fields. A day alone is no time.
Json written_time_of(const Fields& fields) {
  const auto* time = fields.find(Role::time);
  const auto* date = fields.find(Role::date);
  const auto day = string_of(value_of(date));
  if (time == nullptr) {
    const bool has_clock = day.find(':') != std::string_view::npos || value_of(date).is_number();
    return has_clock ? with_zone(*date) : Json{};
  }
  const auto clock = string_of(time->value);
  const bool lacks_day = clock.find(':') <= 2;
  if (!lacks_day || date == nullptr) return with_zone(*time);
  return with_zone({time->field, fmt::format("{} {}", day, clock)});
}

/// Beside a weekly usage, and with no other for the 5-hour window, "session" is no id.
void settle_bare_session(Fields& fields, ValueReader& values) {
  const auto is_bare = [](const FieldValue& each) {
    return each.field.role == Role::session && each.field.vagueness > 0;
  };
  const auto session = std::ranges::find_if(fields.values, is_bare);
  if (session == fields.values.end() || fields.find(Role::usage, Window::five_hour) != nullptr ||
      fields.find(Role::usage, Window::seven_day) == nullptr ||
      !values.usage(session->value, Scale::percent)) {
    return;
  }
  values.assume(Assumption::session_as_usage);
  session->field = {Role::usage, Window::five_hour};
}

/// Stream-json's `rate_limit_event` may tell only of the window that is nearest its limit.
const FieldValue* find_of_window(const Fields& fields, Role role, Window window) {
  if (const auto* found = fields.find(role, window)) return found;
  const auto named = string_of(value_of(fields.find(Role::window_name)));
  return named == window_traits[window].key ? fields.find(role) : nullptr;
}

void read_window(const Fields& fields, Window window, ValueReader& values, Draft& draft) {
  const auto* usage = find_of_window(fields, Role::usage, window);
  const auto* reset = find_of_window(fields, Role::reset, window);
  std::optional<Percent> used;
  if (usage != nullptr) {
    used = values.usage(usage->value, usage->field.scale);
  } else if (string_of(value_of(find_of_window(fields, Role::status, window))) == "rejected") {
    used = 100_pct;
  } else if (reset == nullptr) {
    return;
  }
  const bool lacks_reset =
      reset == nullptr || (reset->value.is_string() && string_of(reset->value).empty());
  const auto resets_at = lacks_reset ? std::nullopt : values.time(with_zone(*reset));
  if (used && resets_at) {
    draft.record.report.readings[window] = {*used,
                                            std::chrono::round<std::chrono::seconds>(*resets_at)};
  } else if (used && lacks_reset && !draft.record.at_estimated) {
    draft.without_reset[window] = used;
  } else if (used != 0_pct) {  // A window that has not begun has no reset.
    values.assume(
        Assumption::unusable_window,
        fmt::format("{} has the {} {}", window_traits[window].key, used ? "reset time" : "usage",
                    quoted_value(value_of(used ? reset : usage))));
  }
}

/// The merge tells news from a repeat by the session. With none, the log's order is all there is.
void settle_freshness(Draft& draft, bool of_one_response, ValueReader& values) {
  Report& report = draft.record.report;
  if (report.requested_at || (!of_one_response && !report.session_id.empty())) return;
  if (report.readings == Readings{} && draft.without_reset == decltype(draft.without_reset){}) {
    return;
  }
  if (!of_one_response) values.assume(Assumption::no_session);
  report.requested_at = Instant::max();
}

}  // namespace

Result<Draft> draft_from(Fields fields, ValueReader& values) {
  if (!fields.is_record) return failure(R"(an object with no "session_id" and no limits)");

  const auto local_before = values.local_times();
  const Json time = written_time_of(fields);
  const auto at = values.time(time);
  if (!at && !time.is_null()) {
    return failure(
        "the time {} is neither an epoch nor a date and time such as 2027-01-15T08:00:00Z",
        quoted_value(time));
  }
  const bool is_local = values.local_times() > local_before;
  note_left_out(fields.left_out, values);
  settle_bare_session(fields, values);

  Draft draft{.record = {std::move(fields.report).value_or(Report{}), at.value_or(Instant{}), !at},
              .account = identifier_of(value_of(fields.find(Role::account)))};
  auto& session = draft.record.report.session_id;
  if (session.empty()) session = identifier_of(value_of(fields.find(Role::session)));
  for (const Window window : all_windows) read_window(fields, window, values, draft);
  draft.zone_in_doubt = is_local && values.local_times() == local_before + 1;
  settle_freshness(draft, fields.of_one_response, values);
  return draft;
}

void note_left_out(const std::vector<std::string>& names, ValueReader& values) {
  constexpr std::size_t most_named = 30;
  if (names.empty()) return;
  std::vector<std::string> quoted;
  for (const auto& name : names | std::views::take(most_named)) {
    quoted.push_back(quoted_value(name));
  }
  if (names.size() > most_named) quoted.emplace_back("...");
  values.assume(Assumption::unknown_column, fmt::format("{}", fmt::join(quoted, ", ")));
}

}  // namespace ccsim
