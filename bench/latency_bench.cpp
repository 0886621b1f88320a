// The hooks as whole processes, from posix_spawn to wait, beside baselines.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <random>
#include <stdexcept>

#include "bench/latency_cases.hpp"

namespace ccguard::bench {
namespace {

constexpr std::size_t warm_up_rounds = 20;
constexpr std::size_t timed_rounds = 1000;

/// In microseconds.
using Samples = std::vector<double>;

double time_once(const Case& each, std::size_t round) {
  const auto& [launch, prints] = each.runs[round % each.runs.size()];
  std::deque<process::Process> running;
  const auto began = process::Clock::now();
  while (running.size() < each.at_once) running.emplace_back(launch);
  process::Clock::duration took{};
  for (auto& one : running) {
    const auto outcome = one.finish();
    took = each.at_once == 1 ? outcome.wall_time : process::Clock::now() - began;
    const bool right =
        prints.empty() ? outcome.out.empty() : outcome.out.find(prints) != std::string::npos;
    if (outcome.exit_code != 0 || !right) {
      throw std::runtime_error{
          fmt::format("{}: wrong answer: {}{}", each.name, outcome.out, outcome.err)};
    }
  }
  return std::chrono::duration<double, std::micro>{took}.count() /
         static_cast<double>(each.at_once);
}

/// Each round runs every case once, so that a busy spell slows all alike. It does so in a new
/// order, so that no case always finds the caches as the same other one left them.
std::vector<Samples> time_interleaved(const std::vector<Case>& cases) {
  std::vector<Samples> samples(cases.size());
  std::vector<process::Clock::time_point> last_run(cases.size());
  std::vector<std::size_t> order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random{std::random_device{}()};
  for (std::size_t round = 0; round < warm_up_rounds + timed_rounds; ++round) {
    std::ranges::shuffle(order, random);
    for (const auto index : order) {
      if (process::Clock::now() < last_run[index] + cases[index].rest) continue;
      const double time = time_once(cases[index], round);
      last_run[index] = process::Clock::now();
      if (round >= warm_up_rounds) samples[index].push_back(time);
    }
  }
  return samples;
}

double percentile(Samples samples, std::size_t percent) {
  std::ranges::sort(samples);
  return samples[samples.size() * percent / 100];
}

/// As Markdown, for docs/latency.md.
void print_table(const std::vector<Case>& cases, const std::vector<Samples>& samples) {
  constexpr std::string_view row = "| {:<39} | {:>6} | {:>6} | {:>12} |\n";
  fmt::print(row, "process", "p50 µs", "p99 µs", "p50 / script");
  fmt::print("|{0:-<41}|{0:-<7}:|{0:-<7}:|{0:-<13}:|\n", "");
  const double script = percentile(samples.front(), 50);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const double median = percentile(samples[index], 50);
    fmt::print(row, cases[index].name, std::lround(median),
               std::lround(percentile(samples[index], 99)), fmt::format("{:.2f}", median / script));
  }
}

}  // namespace
}  // namespace ccguard::bench

int main() try {
  using namespace ccguard::bench;
  const auto cases = latency_cases();
  print_table(cases, time_interleaved(cases));
} catch (const std::exception& error) {
  fmt::print(stderr, "latency_bench: {}\n", error.what());
  return 1;
}
