#include "sim/replay/recording_format.hpp"

#include <array>

#include "guard/wire/json_framer.hpp"
#include "guard/wire/report_format.hpp"
#include "guard/wire/settings_format.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

constexpr std::string_view recording_mark = "ccsim_recording";
constexpr int recording_version = 1;

/// Those that a stop depends on. Others, such as `notify`, may hold a path.
constexpr std::array recorded_settings{"five_hour", "seven_day", "spend_limit", "pace", "max_age"};

/// The cells of a row. A usage and a reset for each window follow.
enum Cell : std::uint8_t { at_ms, session, api_ms, age_ms, requested_ms, first_window };

/// Stands for `Instant::max()`: the reading is newer than any before it.
constexpr std::string_view newest = "newest";

Json cell_of(std::optional<Duration> span) {
  return span ? Json(span->count()) : Json{};
}

Json row_of(const Record& record) {
  const Report& report = record.report;
  Json row = Json::array({cell_of(record.at.time_since_epoch()), report.session_id,
                          cell_of(report.api_time), cell_of(report.session_age), nullptr});
  if (report.requested_at) {
    row[requested_ms] = *report.requested_at == Instant::max()
                            ? Json(newest)
                            : cell_of(report.requested_at->time_since_epoch());
  }
  for (const auto& reading : report.readings.values) {
    row.push_back(reading ? json_of(reading->used) : Json{});
    row.push_back(reading ? Json(to_epoch(reading->resets_at)) : Json{});
  }
  while (row.back().is_null()) row.erase(row.size() - 1);
  return row;
}

std::optional<Record> record_in(const Json& row) {
  static const Json absent;
  const auto cell = [&](std::size_t index) -> const Json& {
    return row.is_array() && index < row.size() ? row[index] : absent;
  };
  const auto at = epoch_milliseconds_of(cell(at_ms));
  if (!at || !cell(session).is_string()) return std::nullopt;
  Report report{.session_id = identifier_of(cell(session)),
                .api_time = milliseconds_of(cell(api_ms)),
                .session_age = milliseconds_of(cell(age_ms)),
                .requested_at = epoch_milliseconds_of(cell(requested_ms))};
  if (string_of(cell(requested_ms)) == newest) report.requested_at = Instant::max();

  std::size_t index = first_window;
  for (auto& reading : report.readings.values) {
    const Json& usage = cell(index++);
    const auto used = percent_of(usage);
    const auto resets_at = instant_of(cell(index++));
    if (usage.is_null()) continue;
    if (!used || !resets_at) return std::nullopt;
    reading = Reading{*used, *resets_at};
  }
  return Record{std::move(report), *at};
}

template <class Range, class ToJson>
std::string one_a_line(const Range& items, ToJson to_json) {
  std::string text;
  for (const auto& item : items) {
    text += text.empty() ? "\n    " : ",\n    ";
    text += to_text(to_json(item));
  }
  return text.empty() ? "[]" : fmt::format("[{}\n  ]", text);
}

}  // namespace

Result<std::string> recording_text(const Recording& recording) {
  Json settings;
  for (const char* key : recorded_settings) {
    settings[key] = find_setting(key).value()->get(recording.settings).value;
  }
  auto text = fmt::format(
      "{{\n  \"{}\": {},\n  \"settings\": {},\n  \"stops\": {},\n  \"records\": {}\n}}\n",
      recording_mark, recording_version, to_text(settings),
      one_a_line(recording.expected_stops, std::identity{}), one_a_line(recording.records, row_of));
  if (text.size() <= max_json_bytes) return text;
  return failure("{} records take over {} MiB; record the log in parts", recording.records.size(),
                 max_json_bytes >> 20);
}

bool is_recording(const Json& json) {
  return json.contains(recording_mark);
}

Result<Recording> recording_from(const Json& json) {
  if (member(json, recording_mark) != recording_version) {
    return failure("this ccsim reads recordings of version {} only", recording_version);
  }
  Recording recording{.expected_stops = member(json, "stops")};
  const Json& rows = member(json, "records");
  if (!recording.expected_stops.is_array() || !rows.is_array() || rows.empty()) {
    return failure(R"(a recording needs a list of "stops" and some "records")");
  }
  const auto problems =
      apply_config(recording.settings, to_text(member(json, "settings")), Origin::user);
  if (!problems.empty()) return failure("settings: {}", problems.front());

  for (const Json& row : rows) {
    auto record = record_in(row);
    if (!record) {
      return failure("records[{}]: not as `ccsim record` writes it", recording.records.size());
    }
    recording.records.push_back(std::move(*record));
  }
  return recording;
}

}  // namespace ccsim
