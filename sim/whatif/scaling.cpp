#include "sim/whatif/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

using Responses = std::vector<PricedResponse>;

/// Readings are whole points, so fewer than this say too little.
constexpr double least_points = 3;

/// How far one period's points may be from what list prices predict. It is an assumption.
constexpr double doubt_of_a_period = 0.3;

struct PointScale {
  double points = 0;
  double price = 0;
  int periods = 0;
  Instant reset;  ///< Of the latest period.

  [[nodiscard]] bool is_known() const { return points >= least_points; }
  [[nodiscard]] double doubt() const {
    return (doubt_of_a_period / std::sqrt(periods)) + (periods / points);
  }
};

/// The last of each period, which has all that the others do.
std::vector<Anchor> last_of_each_period(std::vector<Anchor> anchors, Window window) {
  std::erase_if(anchors, [&](const Anchor& each) { return each.window != window; });
  std::ranges::sort(anchors, std::greater{}, &Anchor::at);
  const auto earlier = std::ranges::unique(anchors, [](const Anchor& one, const Anchor& other) {
    return ccguard::same_period(one.reading.resets_at, other.reading.resets_at);
  });
  anchors.erase(earlier.begin(), earlier.end());
  return anchors;
}

PointScale scale_of(Window window, const Responses& responses, const std::vector<Anchor>& anchors) {
  PointScale scale;
  for (const Anchor& anchor : last_of_each_period(anchors, window)) {
    const Instant began = anchor.reading.resets_at - period_lengths[window];
    const double price = std::accumulate(
        std::ranges::lower_bound(responses, std::min(began, anchor.at), {}, &PricedResponse::at),
        std::ranges::upper_bound(responses, anchor.at, {}, &PricedResponse::at), 0.0,
        [](double sum, const PricedResponse& each) {
          return sum + static_cast<double>(each.price);
        });
    if (price == 0) continue;  // It was all spent elsewhere.
    scale.points += anchor.reading.used.points();
    scale.price += price;
    scale.reset = std::max(scale.reset, anchor.reading.resets_at);
    ++scale.periods;
  }
  return scale;
}

/// What the sensor would have logged, had it been there.
Demand demand_at(const PerWindow<PointScale>& scales, const Responses& responses) {
  const Instant start = responses.front().at - 1s;
  const Duration week_left = ((scales[Window::seven_day].reset - start) % 168h + 168h) % 168h;
  Provider provider{{.five_hour = {scales[Window::five_hour].is_known(), 0_pct, -1s},
                     .seven_day = {scales[Window::seven_day].is_known(), 0_pct, week_left}},
                    start};
  DemandReader reader;
  const auto show = [&](Instant at) {
    reader.take({{.readings = provider.headers(at), .requested_at = at}, at});
  };
  show(start);
  PerWindow<double> owed;
  for (const PricedResponse& response : responses) {
    PerWindow<Percent> cost;
    for (const Window window : plan_windows) {
      const PointScale& scale = scales[window];
      if (!scale.is_known()) continue;
      owed[window] += static_cast<double>(response.price) * scale.points / scale.price;
      cost[window] = Percent::of(std::min(owed[window], 100.0));
      owed[window] = std::min(owed[window] - cost[window].points(), 1.0);
    }
    provider.charge(response.at, cost);
    show(response.at);
  }
  return std::move(reader).finish();
}

}  // namespace

std::optional<Demand> scaled_demand(Responses responses, const std::vector<Anchor>& anchors) {
  std::ranges::sort(responses, {}, &PricedResponse::at);
  PerWindow<PointScale> scales;
  std::vector<std::string> bases;
  double doubt = 0;
  for (const Window window : plan_windows) {
    const PointScale& scale = scales[window] = scale_of(window, responses, anchors);
    if (!scale.is_known()) continue;
    bases.push_back(
        fmt::format("{:.0f} points of the {}", scale.points, window_traits[window].title));
    doubt = std::max(doubt, scale.doubt());
  }
  if (bases.empty()) return std::nullopt;

  Demand demand = demand_at(scales, responses);
  demand.doubt_percent = static_cast<int>(std::min(100 * doubt, 90.0));
  demand.assumptions.push_back(fmt::format(
      "Your own log is too short, so this is from the {} responses in Claude Code's transcripts. "
      "Their tokens are scaled by what readings and hits of the wall show: {}. That scale may be "
      "off "
      "by {}%, which the intervals allow for.",
      responses.size(), fmt::join(bases, " and "), demand.doubt_percent));
  return demand;
}

}  // namespace ccsim
