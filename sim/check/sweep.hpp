#pragma once

#include <functional>
#include <map>
#include <vector>

#include "sim/check/simulation.hpp"
#include "sim/replay/recording.hpp"

namespace ccsim {

struct NamedScenario {
  std::string name;
  Scenario scenario;
};

struct NamedRecording {
  std::string name;
  Recording recording;
};

/// Part `index` of `count`, from 1.
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;
};

struct OwnConfig {
  std::string path;
  GuardPlan settings;
};

struct SweepPlan {
  Subject subject;
  std::uint64_t first_seed = 1;
  std::uint64_t seeds = 0;
  std::vector<NamedScenario> scenarios;
  std::vector<NamedRecording> recordings;
  Shard shard;
  unsigned jobs = 1;
  std::optional<OwnConfig> config;
};

struct Finding {
  std::string invariant;
  std::uint64_t seed = 0;
  std::string scenario;  ///< Its name. Empty for a generated world.
  std::string detail;
  std::string repro;
};

/// Of the failing seeds only the lowest are shrunk and shown.
inline constexpr std::ptrdiff_t max_seed_findings = 5;

/// What a baseline holds a scenario file to.
struct FileFigures {
  std::uint64_t past_threshold = 0;
  std::uint64_t blocked_seconds = 0;
};

/// Every part is a sum, so the order in which worlds are run or merged does not show.
struct Totals {
  std::uint64_t seeds = 0;
  std::uint64_t events = 0;
  std::uint64_t trace_hash = 0;
  std::uint64_t failures = 0;
  // These are of the generated worlds alone, so that a baseline holds whatever files are run.
  std::uint64_t requests = 0;
  std::uint64_t past_threshold = 0;
  std::uint64_t blocked_seconds = 0;
  std::uint64_t simulated_seconds = 0;
  ExcuseCounts excuses{};

  Probes probes;
  std::vector<std::string> scenarios;               ///< The names of those that were run.
  std::map<std::string, FileFigures> file_figures;  ///< Of those that are not recordings.
  std::vector<Finding> findings;
  /// How long each file took, and under "" all seeds. It alone differs between two runs.
  std::map<std::string, std::chrono::microseconds> times;

  Totals& operator+=(const Totals& other);
};

/// Each count of Totals, with its name in JSON.
inline constexpr auto total_counts =
    std::to_array<std::pair<const char*, std::uint64_t Totals::*>>({
        {"seeds", &Totals::seeds},
        {"events", &Totals::events},
        {"failures", &Totals::failures},
        {"requests", &Totals::requests},
        {"past_threshold", &Totals::past_threshold},
        {"blocked_seconds", &Totals::blocked_seconds},
        {"simulated_seconds", &Totals::simulated_seconds},
    });

/// `progress` is called on the calling thread, with the share that is done.
Totals sweep(const SweepPlan& plan, const std::function<void(double)>& progress = {});

}  // namespace ccsim
