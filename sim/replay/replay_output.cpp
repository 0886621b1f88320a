#include "sim/replay/replay_output.hpp"

#include <algorithm>

#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string counts_line(const Replay& replay) {
  return fmt::format("Replayed {} of {}; {} skipped.\n", count_of(replay.readings, "reading"),
                     count_of(replay.sessions, "session"), replay.skipped);
}

std::string assumptions_note(const Replay& replay) {
  std::string note;
  for (const auto& sentence : replay.assumptions) note += fmt::format("- {}\n", sentence);
  return note;
}

std::string windows_table(const Replay& replay) {
  constexpr std::string_view row = "  {:<13}  {:>9}  {:>7}  {:>5}\n";
  auto table = fmt::format(row, "Window", "Threshold", "Peak", "Stops");
  for (const Window window : all_windows) {
    if (!replay.peaks[window]) continue;
    const auto& threshold = replay.thresholds[window];
    table += fmt::format(row, window_traits[window].title,
                         threshold ? format_percent(*threshold) : "none",
                         format_percent(*replay.peaks[window]),
                         std::ranges::count(replay.stops, window, &Stop::window));
  }
  return table;
}

std::string stops_table(const Replay& replay, Host& host) {
  constexpr std::string_view row = " {:1}{:<16}  {:<13}  {:>7}  {:<16}  {:>6}\n";
  const auto local = [&](Instant at) { return format_moment(at, host.utc_offset(at)); };
  auto table = fmt::format(row, "", "At (local time)", "Window", "Usage", "Until", "Wait");
  for (const Stop& stop : replay.stops) {
    table += fmt::format(row, stop.at_estimated ? "~" : "", local(stop.at),
                         window_traits[stop.window].title, format_percent(stop.used),
                         local(stop.until), format_span(stop.until - stop.at));
  }
  if (std::ranges::any_of(replay.stops, &Stop::at_estimated)) table += "\n ~ An estimated time.\n";
  return table;
}

std::string verdict(const Replay& replay, Host& host) {
  if (replay.stops.empty()) return "The guard would not have stopped.\n";
  return fmt::format("The guard would have stopped {}, for {} in all:\n\n{}",
                     count_of(replay.stops.size(), "time"), format_span(blocked_time(replay)),
                     stops_table(replay, host));
}

Json json_by_window(const PerWindow<std::optional<Percent>>& shares) {
  Json json;
  for (const Window window : all_windows) {
    json[window_traits[window].key] = shares[window] ? json_of(*shares[window]) : Json{};
  }
  return json;
}

}  // namespace

std::string replay_text(const Replay& replay, Host& host) {
  const auto head = counts_line(replay) + assumptions_note(replay);
  if (replay.usable_readings == 0) {
    return head +
           "\nNo reading shows the usage of an open window, so the guard had nothing to go by.\n";
  }
  return fmt::format("{}\n{}\n{}", head, windows_table(replay), verdict(replay, host));
}

Json stops_json(const std::vector<Stop>& stops) {
  Json json = Json::array();
  for (const Stop& stop : stops) {
    Json entry{{"window", window_traits[stop.window].key},
               {"used", json_of(stop.used)},
               {"at", to_epoch(stop.at)},
               {"until", to_epoch(stop.until)}};
    if (stop.at_estimated) entry["at_estimated"] = true;
    json.push_back(std::move(entry));
  }
  return json;
}

std::string replay_json(const Replay& replay) {
  const Json json{{"readings", replay.readings},
                  {"usable_readings", replay.usable_readings},
                  {"skipped", replay.skipped},
                  {"sessions", replay.sessions},
                  {"estimated_times", replay.estimated_times},
                  {"thresholds", json_by_window(replay.thresholds)},
                  {"peaks", json_by_window(replay.peaks)},
                  {"blocked_seconds", whole_seconds(blocked_time(replay))},
                  {"stops", stops_json(replay.stops)},
                  {"assumptions", replay.assumptions}};
  return to_text(json) + '\n';
}

}  // namespace ccsim
