// `ccsim check`, and `ccsim merge`, which finishes a check that was run in shards.
#include <memory>

#include "sim/check/own_config.hpp"
#include "sim/check/scenario_files.hpp"
#include "sim/check/verdicts.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/exhaustive.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/engine/parallel.hpp"
#include "sim/world/input_file.hpp"

namespace ccsim {
namespace {

constexpr std::uint64_t default_seeds = 200;

/// What is done with the report of a whole sweep.
struct ReportOptions {
  std::optional<std::string> baseline;
  std::optional<std::string> save_baseline;
  std::optional<std::string> junit;
  bool require_probes = false;
  bool json = false;
};

struct CheckOptions : ReportOptions {
  std::vector<std::string> paths;
  SweepPlan plan{.jobs = all_cores()};
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> seeds;
  std::optional<std::string> config;
  std::string shard = "1/1";
  bool exhaustive = false;
};

Result<std::vector<std::string>> baseline_complaints(const Report& report,
                                                     const ReportOptions& options) {
  if (!options.baseline) return {};
  return read_input(*options.baseline).and_then([&](const std::string& text) {
    return compare_with_baseline(report, text).map_error(in_file(*options.baseline));
  });
}

Result<int> finish(Report report, const ReportOptions& options) {
  const auto worse = baseline_complaints(report, options);
  if (!worse) return wrong_use(worse.error());
  report.complaints =
      options.require_probes ? unreached_probes(report) : std::vector<std::string>{};
  report.complaints.insert(report.complaints.end(), worse->begin(), worse->end());

  auto printed = print_result(
      options.json ? ccguard::to_text(report_json(report)) + '\n' : report_text(report),
      report.is_good() ? exit_good : exit_finding);
  Result<> saved;
  if (options.junit) saved = write_output(*options.junit, report_junit(report));
  if (options.save_baseline && saved) {
    // A violation halts its world, so the figures would be too low.
    saved = report.totals.failures == 0
                ? write_output(*options.save_baseline, baseline_text(report))
                : ccguard::failure("no baseline is saved of a sweep with violations");
  }
  return saved.and_then([&] { return printed; });
}

Result<Shard> parse_shard(const std::string& text) {
  const auto slash = text.find('/');
  Shard shard{0, 0};
  if (slash != std::string::npos && whole_number()(text.substr(0, slash)).empty() &&
      whole_number()(text.substr(slash + 1)).empty()) {
    shard = {std::stoull(text), std::stoull(text.substr(slash + 1))};
  }
  if (shard.index >= 1 && shard.index <= shard.count) return shard;
  return ccguard::failure("--shard: \"{}\" is not I/N with I from 1 to N, such as 1/4", text);
}

Result<> add_cases(SweepPlan& plan, const CheckOptions& options) {
  if (!options.paths.empty()) return add_files(plan, options.paths);
  const bool asks_one_thing = plan.subject.design != nullptr || (options.seed && !options.seeds);
  if (asks_one_thing) return {};
  return built_in_scenarios().map([&](std::vector<NamedScenario> scenarios) {
    // What they expect was written for their own settings.
    for (NamedScenario& each : scenarios) {
      if (options.config) each.scenario.expect.clear();
    }
    plan.scenarios = std::move(scenarios);
  });
}

Result<SweepPlan> plan_sweep(const CheckOptions& options) {
  SweepPlan plan = options.plan;
  plan.first_seed = options.seed.value_or(1);
  plan.seeds = options.seeds.value_or(options.seed ? 1 : default_seeds);
  const auto shard = parse_shard(options.shard);
  if (!shard) return ccguard::error_of(shard);
  plan.shard = *shard;
  if (shard->count > 1 && (options.baseline || options.save_baseline || options.require_probes)) {
    return ccguard::failure(
        "a baseline and --require-probes judge the whole sweep: give them to `ccsim merge`");
  }
  // Before the sweep, not after it.
  const auto fits = baseline_complaints(make_report(plan, {}), options);
  if (!fits) return ccguard::error_of(fits);

  if (const auto added = add_cases(plan, options); !added) return ccguard::error_of(added);
  if (!options.config) return plan;
  return load_config(*options.config).map([&](OwnConfig config) {
    impose(plan, std::move(config));
    return std::move(plan);
  });
}

Totals sweep_with_progress(const SweepPlan& plan) {
  ProgressBar bar;
  return sweep(plan, [&](double share) { bar.show(share); });
}

Result<int> run_check(const CheckOptions& options) {
  if (options.exhaustive) return run_exhaustive(options.json);
  const auto plan = plan_sweep(options);
  if (!plan) return wrong_use(plan.error());
  return finish(make_report(*plan, sweep_with_progress(*plan)), options);
}

Result<int> run_merge(const CheckOptions& options) {
  std::vector<Report> shards;
  for (const auto& path : options.paths) {
    const auto report = read_input(path).and_then([&](const std::string& text) {
      return ccguard::parse_json(text).and_then(report_from).map_error(in_file(path));
    });
    if (!report) return wrong_use(report.error());
    shards.push_back(*report);
  }
  const auto whole = merge_reports(shards);
  return whole ? finish(*whole, options) : wrong_use(whole.error());
}

void add_report_options(CLI::App& command, ReportOptions& options) {
  const auto add_file = [&](const char* name, std::optional<std::string>& path, const char* help) {
    command.add_option(name, path, help)->type_name("FILE");
  };
  add_file("--baseline", options.baseline,
           "fail if overshoot or blocked time is worse than in FILE");
  add_file("--save-baseline", options.save_baseline, "write this sweep's figures to FILE");
  add_file("--junit", options.junit, "write JUnit XML to FILE");
  command.add_flag("--require-probes", options.require_probes,
                   "fail if a rare situation is never reached");
  command.add_flag("--json", options.json, "print one JSON object");
}

}  // namespace

Command add_check(CLI::App& app) {
  const auto options = std::make_shared<CheckOptions>();
  auto* command =
      app.add_subcommand("check", "Hold scenario files and generated worlds to the invariants");
  command->add_option(
      "SCENARIO", options->paths,
      "scenario files, recordings, or folders of them (default: the built-in scenarios)");
  command->add_option("--seeds", options->seeds, "how many seeds (default: 200, or 1 with --seed)")
      ->check(whole_number());
  command->add_option("--seed", options->seed, "the first seed (default: 1)")
      ->check(whole_number());
  command
      ->add_option("--config", options->config,
                   "check every world under the settings in this ccguard config")
      ->type_name("FILE");
  add_subject_options(*command, options->plan.subject);
  command->add_option("--jobs", options->plan.jobs, "threads (default: all cores)")
      ->check(CLI::Range(1, 1024));
  command->add_option("--shard", options->shard, "run part I of N, for `ccsim merge`")
      ->type_name("I/N");
  add_report_options(*command, *options);
  auto* exhaustive =
      command->add_flag("--exhaustive", options->exhaustive,
                        "instead, try every order and single fault of two sensors and a gate");
  for (const char* other :
       {"SCENARIO", "--seeds", "--seed", "--level", "--design", "--shard", "--config", "--baseline",
        "--save-baseline", "--junit", "--require-probes"}) {
    exhaustive->excludes(other);
  }
  command->footer("Example:\n  ccsim check --seeds 1000");
  return {command, [options] { return run_check(*options); }};
}

Command add_merge(CLI::App& app) {
  const auto options = std::make_shared<CheckOptions>();
  auto* command =
      app.add_subcommand("merge", "Join the shards of a check into the result of one run");
  command
      ->add_option("REPORT", options->paths, "what each `ccsim check --shard I/N --json` printed")
      ->required();
  add_report_options(*command, *options);
  command->footer(
      "Example:\n  parallel 'ccsim check --seeds 9000 --shard {}/3 --json > part{}.json' ::: 1 2 "
      "3\n"
      "  ccsim merge part*.json");
  return {command, [options] { return run_merge(*options); }};
}

}  // namespace ccsim
