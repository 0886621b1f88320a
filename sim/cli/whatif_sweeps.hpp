#pragma once

#include "sim/cli/command.hpp"

// The sweeps of `ccsim whatif` that read no log: a workflow's timers, and cctask's circuit breaker.
namespace ccsim {

struct SweepOptions {
  std::optional<std::string> scenario;
  std::optional<std::string> stall_ms;
  std::optional<std::string> idle_ms;
  std::optional<std::string> thresholds;
  std::optional<std::string> cooldowns;
  int items = 100;
  std::string item_time = "2m";
  std::string outage = "20m";
  std::string between_outages = "4h";
  int seeds = 100;
  bool are_asked_for = false;

  [[nodiscard]] bool of_stalls() const { return scenario || stall_ms || idle_ms; }
};

enum class Layout : std::uint8_t { table, json, csv };

/// Call it after the options for a log have been added: these exclude those.
void add_sweep_options(CLI::App& command, SweepOptions& options);

Result<int> run_sweep(const SweepOptions& options, Layout layout);

}  // namespace ccsim
