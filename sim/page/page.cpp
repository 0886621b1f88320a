#include "sim/page/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "guard/wire/settings_format.hpp"
#include "page_files.hpp"
#include "sim/page/timeline.hpp"
#include "sim/replay/replay_output.hpp"
#include "sim/usage/breakdown_output.hpp"
#include "sim/whatif/whatif_output.hpp"

namespace ccsim {
namespace {

using ccguard::Json;
using ccguard::Settings;

std::string_view page_file(std::string_view name) {
  return std::ranges::find(page_files, name, &decltype(page_files)::value_type::first)->second;
}

std::string page_of(std::string_view command, Json report, const PerWindow<Timeline>& timelines,
                    const Settings& settings, std::span<const std::string> logs) {
  Json data{{"command", command},
            {"report", std::move(report)},
            {"logs", Json::array()},
            {"timelines", Json::array()}};
  for (const auto& path : logs) data["logs"].push_back(path.substr(path.rfind('/') + 1));
  for (const Window window : ccguard::all_windows) {
    data["thresholds"][window_traits[window].key] =
        ccguard::threshold_spec_of(window).get(settings).value;
    if (timelines[window].logged.samples().empty()) continue;
    data["timelines"].push_back(timeline_json(window, timelines[window], settings));
  }
  const std::array scripts{"elements.js", "charts.js", "timeline.js", "trade.js",
                           "replay.js",   "whatif.js", "usage.js",    "main.js"};
  std::string script;
  for (const char* name : scripts) script += page_file(name);
  return fmt::format(
      fmt::runtime(page_file("page.html")), fmt::arg("command", command),
      fmt::arg("style", ccguard::joined({page_file("page.css"), page_file("usage.css")})),
      fmt::arg("data", ccguard::to_script_text(data)),
      fmt::arg("chart_licence", page_file("chart.licence")),
      fmt::arg("chart", page_file("chart.js")), fmt::arg("script", script));
}

UsageTrace trace_of(const Demand& demand, const Settings& settings) {
  UsageTrace trace;
  run_counterfactual(demand, settings, Horizon::all_work_done, &trace);
  return trace;
}

UsageSeries series_of(const UsageTrace& trace, Window window) {
  UsageSeries series;
  for (const auto& [at, usage] : trace.points) {
    if (usage[window]) series.add(at, *usage[window]);
  }
  return series;
}

}  // namespace

std::string usage_page(const Breakdown& breakdown, std::span<const std::string> logs) {
  return page_of("usage", breakdown_json(breakdown), {}, {}, logs);
}

std::string replay_page(const Replay& replay, const Settings& settings,
                        std::span<const std::string> logs) {
  PerWindow<Timeline> timelines;
  for (const Window window : ccguard::all_windows) timelines[window].logged = replay.usage[window];
  for (const Stop& stop : replay.stops) {
    timelines[stop.window].stops.emplace_back(stop.at, stop.until);
  }
  return page_of("replay", Json::parse(replay_json(replay)), timelines, settings, logs);
}

std::string whatif_page(const WhatIf& whatif, std::span<const std::string> logs) {
  const Settings& chosen = whatif.recommended ? whatif.recommended->settings : whatif.question.own;
  const UsageTrace logged = trace_of(whatif.demand, whatif.baseline.settings);
  const UsageTrace guarded = trace_of(whatif.demand, chosen);
  PerWindow<Timeline> timelines;
  for (const Window window : ccguard::all_windows) {
    timelines[window] = {series_of(logged, window), series_of(guarded, window)};
  }
  for (const auto& [window, from, until] : guarded.stops) {
    timelines[window].stops.emplace_back(from, until);
  }
  return page_of("whatif", whatif_json(whatif), timelines, chosen, logs);
}

}  // namespace ccsim
