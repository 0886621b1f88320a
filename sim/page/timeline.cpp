#include "sim/page/timeline.hpp"

#include "guard/core/pace.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// After a shorter silence, the account is taken to have been idle.
constexpr Duration unlogged_gap = std::chrono::days{5};

struct UsageLine {
  Json steps = Json::array();
  Json resets = Json::array();
};

Json step_of(Instant at, Percent level) {
  return {to_epoch(at), json_of(level)};
}

UsageLine usage_line(const UsageSeries& series) {
  UsageLine line;
  const auto& samples = series.samples();
  for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
    line.steps.push_back(step_of(sample->at, sample->reading.used));
    const Instant reset = std::max(sample->reading.resets_at, sample->at);
    if (sample + 1 != samples.end() && (sample + 1)->at < reset) continue;
    line.steps.push_back(step_of(reset, 0_pct));
    line.resets.push_back(to_epoch(reset));
    if (sample + 1 != samples.end() && (sample + 1)->at - reset >= unlogged_gap) {
      line.steps.push_back({to_epoch(reset), nullptr});
    }
  }
  return line;
}

/// A pace moves the threshold only at whole days before a reset, so the guard is asked at those.
Json threshold_line(Window window, const UsageSeries& series, const Settings& settings) {
  Json steps = Json::array();
  std::optional<Percent> level;
  Instant asked_to = Instant::min();
  for (const auto& [seen_at, reading] : series.samples()) {
    for (Instant at = reading.resets_at - std::chrono::weeks{1}; at < reading.resets_at;
         at += 24h) {
      if (at <= asked_to) continue;
      asked_to = at;
      const auto threshold = threshold_at(window, settings, reading, at).value;
      if (threshold && std::exchange(level, threshold) != threshold) {
        steps.push_back(step_of(steps.empty() ? std::min(at, seen_at) : at, *threshold));
      }
    }
  }
  return steps;
}

}  // namespace

Json timeline_json(Window window, const Timeline& timeline, const Settings& settings) {
  const bool moved = !timeline.guarded.samples().empty();
  const UsageLine logged = usage_line(timeline.logged);
  const UsageLine guarded = usage_line(timeline.guarded);
  const UsageSeries& judged = moved ? timeline.guarded : timeline.logged;
  Json stops = Json::array();
  for (const auto& [from, until] : timeline.stops) {
    stops.push_back({to_epoch(from), to_epoch(until)});
  }
  return {{"key", window_traits[window].key},
          {"title", window_traits[window].title},
          {"start", to_epoch(timeline.logged.samples().front().at)},
          {"end", to_epoch(judged.samples().back().at)},
          {"logged", logged.steps},
          {"guarded", guarded.steps},
          {"resets", (moved ? guarded : logged).resets},
          {"threshold", threshold_line(window, judged, settings)},
          {"stops", std::move(stops)}};
}

}  // namespace ccsim
