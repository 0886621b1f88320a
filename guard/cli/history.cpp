#include "guard/cli/history.hpp"

#include <algorithm>

#include "guard/host/files.hpp"
#include "guard/wire/report_format.hpp"

namespace ccguard {

PerWindow<std::vector<Sample>> recent_history(const Context& context, Instant now) {
  PerWindow<std::vector<Sample>> history;
  const Instant start = now - burn_lookback(Window::seven_day);
  bool reached_start = false;
  for (const auto& path : {context.paths.readings(), context.paths.older_readings()}) {
    if (reached_start) break;
    const auto log = read_file(context.host, path).value_or(std::nullopt).value_or("");
    for (std::string_view rest = log; !rest.empty() && !reached_start;) {
      rest.remove_suffix(1);
      const auto line_start = rest.rfind('\n') + 1;
      const auto document = JsonDocument::read_selected(rest.substr(line_start), report_keys)
                                .value_or(JsonDocument{});
      const JsonValue& line = document.root();
      rest = rest.substr(0, line_start);

      const auto at = instant_of(member(line, "ts"));
      if (!at) continue;
      const Readings readings = report_from(line).readings;
      for (const Window window : all_windows) {
        if (readings[window]) history[window].push_back({*at, *readings[window]});
      }
      reached_start = *at <= start;
    }
  }
  for (auto& samples : history.values) std::ranges::reverse(samples);
  return history;
}

}  // namespace ccguard
