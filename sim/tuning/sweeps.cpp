#include "sim/tuning/sweeps.hpp"

#include <cmath>

#include "sim/check/simulation.hpp"
#include "sim/engine/parallel.hpp"
#include "sim/engine/quantile.hpp"
#include "sim/table/table.hpp"

namespace ccsim {
namespace {

using ccguard::Json;

template <class A, class B, class MakeRow>
Json rows_for(const std::vector<A>& firsts, const std::vector<B>& seconds, const MakeRow& make_row,
              const std::function<void(double)>& progress) {
  std::vector<Json> rows(firsts.size() * seconds.size());
  const auto job = [&](std::uint64_t index, unsigned /*worker*/) {
    rows[index] = make_row(firsts[index / seconds.size()], seconds[index % seconds.size()]);
  };
  for_each_in_parallel(rows.size(), all_cores(), job, progress);
  return rows;
}

/// An end of Wilson's 90% interval, in percent: `side` is -1 or 1.
double chance_bound(double hits, double trials, int side) {
  constexpr double z = 1.645;
  const double spread = z * std::sqrt(hits * (trials - hits) / trials + z * z / 4);
  return 100 * (hits + z * z / 2 + side * spread) / (trials + z * z);
}

void set_stall_windows(Scenario& scenario, Duration window) {
  for (auto& session : scenario.sessions) {
    for (auto& turn : session.turns) {
      for (auto& step : turn.steps) {
        for (auto& stage : step.stages) {
          for (auto& agent : stage.agents) agent.stall_window = window;
        }
      }
    }
  }
}

Json stall_row(Scenario scenario, Duration window, Duration idle_timeout, int seeds) {
  set_stall_windows(scenario, window);
  scenario.client.timeouts.stream_idle = idle_timeout;
  scenario.expect.clear();
  double failures = 0;
  Measures sum;
  for (int run = 0; run < seeds; ++run, ++scenario.seed) {
    const Measures each = simulate(scenario, {Level::rules}).measures;
    failures += each.failed_agents > 0 ? 1 : 0;
    sum.dead_streams += each.dead_streams;
    sum.time_to_notice += each.time_to_notice;
    sum.wasted_on_restarts += each.wasted_on_restarts;
    sum.wasted_on_resume += each.wasted_on_resume;
    sum.elapsed += each.elapsed;
  }
  const double points_a_request = scenario.account.five_hour.cost.points();
  return {{"stall_ms", window.count()},
          {"idle_ms", idle_timeout.count()},
          {"fail_percent", rounded(100 * failures / seeds)},
          {"fail_low", rounded(chance_bound(failures, seeds, -1))},
          {"fail_high", rounded(chance_bound(failures, seeds, 1))},
          {"notice_seconds",
           sum.dead_streams == 0 ? Json{} : Json(sum.time_to_notice / sum.dead_streams / 1s)},
          {"restart_points", rounded(points_a_request * sum.wasted_on_restarts / seeds)},
          {"resume_points", rounded(points_a_request * sum.wasted_on_resume / seeds)},
          {"minutes", sum.elapsed / seeds / 1min}};
}

Json breaker_row(BatchPlan batch, int threshold, Duration cooldown, int seeds) {
  batch.policy.threshold = threshold;
  batch.policy.cooldown = cooldown;
  std::vector<BatchRun> runs;
  std::vector<double> hours;
  for (int run = 0; run < seeds; ++run, ++batch.seed) {
    hours.push_back(in_seconds(runs.emplace_back(simulate_batch(batch)).elapsed) / 3600);
  }
  const auto mean = [&](auto figure) {
    double sum = 0;
    for (const BatchRun& run : runs) sum += std::invoke(figure, run);
    return rounded(sum / seeds);
  };
  return {{"threshold", threshold},
          {"cooldown", rounded(in_seconds(cooldown))},
          {"hours", mean([](const BatchRun& run) { return in_seconds(run.elapsed) / 3600; })},
          {"hours_p95", rounded(quantile(hours, 0.95))},
          {"failed_items", mean(&BatchRun::failed_items)},
          {"wasted_attempts", mean(&BatchRun::wasted_attempts)},
          {"openings", mean(&BatchRun::openings)},
          {"idle_minutes",
           mean([](const BatchRun& run) { return in_seconds(run.needless_wait) / 60; })},
          {"halts", mean(&BatchRun::halts)}};
}

}  // namespace

Json sweep_stalls(const Scenario& scenario, const std::vector<Duration>& windows,
                  const std::vector<Duration>& idle_timeouts, int seeds,
                  const std::function<void(double)>& progress) {
  return rows_for(
      windows, idle_timeouts,
      [&](Duration window, Duration idle) { return stall_row(scenario, window, idle, seeds); },
      progress);
}

Json sweep_breaker(const BatchPlan& batch, const std::vector<int>& thresholds,
                   const std::vector<Duration>& cooldowns, int seeds,
                   const std::function<void(double)>& progress) {
  return rows_for(
      thresholds, cooldowns,
      [&](int threshold, Duration cooldown) {
        return breaker_row(batch, threshold, cooldown, seeds);
      },
      progress);
}

}  // namespace ccsim
