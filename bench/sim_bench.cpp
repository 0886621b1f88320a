// The simulator's speed on one core, beside a bare event queue, and its memory. Prints Markdown.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <queue>
#include <vector>

#include "sim/check/sweep.hpp"
#include "sim/engine/random.hpp"

namespace {

using namespace ccsim;

constexpr int rounds = 5;

struct Work {
  double events = 0;
  double simulated_seconds = 0;
};

/// The least that a discrete-event simulator does: pop the next of some timers, and push it back.
Work bare_queue() {
  constexpr int timers = 16;  // A world has about 10 waits at a time.
  constexpr int events = 5'000'000;
  using Timer = std::pair<std::int64_t, int>;
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> queue;
  Random random{1, 1};
  for (int id = 0; id < timers; ++id) queue.emplace(random.between(1, 1000), id);
  for (int event = 0; event < events; ++event) {
    const auto [at, id] = queue.top();
    queue.pop();
    queue.emplace(at + random.between(1, 1000), id);
  }
  // Depends on the queue, so that the loop cannot be left out.
  return {queue.top().first > 0 ? events : 0.0};
}

Work seeds_at(Level level, std::uint64_t seeds) {
  const Totals totals = sweep({.subject = {level}, .first_seed = 5'000'000, .seeds = seeds});
  return {static_cast<double>(totals.events), static_cast<double>(totals.simulated_seconds)};
}

Work one_world_of(int requests) {
  const TurnPlan turn{.steps = {{.times = requests, .tool_time = 30s}}};
  const Run run = simulate(
      {.guard = {.five_hour = 80_pct, .mode = Mode::wait}, .sessions = {{.turns = {turn}}}},
      {Level::rules});
  return {static_cast<double>(run.events), in_seconds(run.measures.elapsed)};
}

struct Case {
  const char* name;
  std::function<Work()> run;
  std::vector<Work> rates;
};

void print_speeds() {
  std::vector<Case> cases{{"bare `std::priority_queue`, 16 timers", bare_queue},
                          {"level `rules`", [] { return seeds_at(Level::rules, 4000); }},
                          {"level `bytes`", [] { return seeds_at(Level::bytes, 60); }}};
  for (int round = 0; round < rounds; ++round) {
    for (Case& each : cases) {
      const auto began = std::chrono::steady_clock::now();
      const Work work = each.run();
      const double took =
          std::chrono::duration<double>{std::chrono::steady_clock::now() - began}.count();
      each.rates.push_back({work.events / took, work.simulated_seconds / took});
    }
  }
  fmt::print(
      "| loop | million events a second | of the bare queue | simulated over wall time "
      "|\n|---|---|---|---|\n");
  for (Case& each : cases) {
    std::ranges::sort(each.rates, {}, &Work::events);
    const Work median = each.rates[rounds / 2];
    fmt::print("| {} | {:.2f} | {:.3f} | {:.0f} |\n", each.name, median.events / 1e6,
               median.events / cases.front().rates[rounds / 2].events, median.simulated_seconds);
  }
}

void print_peak_after(std::string_view what, const Work& work) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("| {} | {:.0f} | {} |\n", what, work.simulated_seconds / 86400, usage.ru_maxrss);
}

}  // namespace

int main() {
  fmt::print("| after | simulated days | peak resident (KB on Linux) |\n|---|---|---|\n");
  print_peak_after("one world of 1,000 requests", one_world_of(1000));
  print_peak_after("one world of 100,000 requests", one_world_of(100'000));
  print_peak_after("5,000 seeds", seeds_at(Level::rules, 5000));
  print_peak_after("50,000 seeds", seeds_at(Level::rules, 50'000));
  fmt::print("\n");
  print_speeds();
}
