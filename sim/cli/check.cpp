#include <memory>
#include <thread>

#include "sim/check/report.hpp"
#include "sim/cli/command.hpp"

namespace ccsim {
namespace {

struct CheckOptions {
  SweepPlan plan{.jobs = std::max(1U, std::thread::hardware_concurrency())};
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> seeds;
  bool json = false;
};

ccguard::Result<int> run_sweep(CheckOptions options) {
  options.plan.first_seed = options.seed.value_or(1);
  options.plan.seeds = options.seeds.value_or(options.seed ? 1 : 200);
  const Report report = make_report(options.plan, sweep(options.plan));
  return print_result(
      options.json ? ccguard::to_text(report_json(report)) + '\n' : report_text(report),
      report.is_good() ? exit_good : exit_finding);
}

}  // namespace

Command add_check(CLI::App& app) {
  const auto options = std::make_shared<CheckOptions>();
  auto* command = app.add_subcommand("check", "Hold many simulated worlds to the invariants");
  command->add_option("--seeds", options->seeds, "how many seeds (default: 200, or 1 with --seed)")
      ->check(whole_number());
  command->add_option("--seed", options->seed, "the first seed (default: 1)")
      ->check(whole_number());
  add_subject_options(*command, options->plan.subject);
  command->add_option("--jobs", options->plan.jobs, "threads (default: all cores)")
      ->check(CLI::Range(1, 1024));
  command->add_flag("--json", options->json, "print one JSON object");
  command->footer("Example:\n  ccsim check --seeds 1000");
  return {command, [options] { return run_sweep(*options); }};
}

}  // namespace ccsim
