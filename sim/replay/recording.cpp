#include "sim/replay/recording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/replay/replay_output.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

Json present_stops(const Recording& recording) {
  return stops_json(replay_records(recording.records, recording.settings).stops);
}

/// Whatever the order of their members, which a formatter may have sorted.
bool is_same_stop(const Json& stop, const Json& other) {
  for (const auto& [key, value] : stop.items()) {
    if (member(other, key) != value) return false;
  }
  return true;
}

}  // namespace

void Recorder::take(Record record) {
  auto& id = record.report.session_id;
  id = fmt::to_string(session_numbers_.try_emplace(id, session_numbers_.size() + 1).first->second);
  record.at_estimated = false;
  recording_.records.push_back(std::move(record));
}

Result<Recording> Recorder::finish() && {
  if (std::ranges::none_of(recording_.records, &Record::has_usable_limits)) {
    return failure("{}", no_usable_limits);
  }
  recording_.expected_stops = present_stops(recording_);
  return std::move(recording_);
}

std::optional<std::string> first_difference(const Recording& recording) {
  const Json& expected = recording.expected_stops;
  const Json got = present_stops(recording);
  for (std::size_t index = 0; index < std::max(expected.size(), got.size()); ++index) {
    const bool in_both = index < std::min(expected.size(), got.size());
    if (in_both && is_same_stop(got[index], expected[index])) continue;
    const auto shown = [&](const Json& stops) {
      return index < stops.size() ? to_text(stops[index]) : "none";
    };
    return fmt::format("stop {}: expected {}, got {}", index + 1, shown(expected), shown(got));
  }
  return std::nullopt;
}

}  // namespace ccsim
