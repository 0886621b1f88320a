#include "sim/cli/whatif_sweeps.hpp"

#include "guard/wire/text.hpp"
#include "sim/check/scenario_files.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/table/table.hpp"
#include "sim/tuning/sweeps.hpp"
#include "sim/whatif/grid.hpp"
#include "sim/world/scenario_format.hpp"

namespace ccsim {
namespace {

constexpr std::size_t most_sweep_values = 40;

constexpr std::string_view stall_legend =
    "fail: the chance that a run has a failed agent, with its 90% interval. notice: the wait on a "
    "dead\n"
    "stream. points: 5-hour usage that a run wastes on restarts, and that a resume would pay "
    "again.\n";
constexpr std::string_view breaker_legend =
    "Means for one batch. idle: with the breaker open and the API well. halts: stops that need a "
    "person.\n";

/// Whole numbers of `unit`, or where that is a second, any length of time.
Result<std::vector<Duration>> spans_of(const char* flag, const std::string& text, Duration unit,
                                       Duration least) {
  const auto values = parse_values(text);
  if (!values) return ccguard::failure("{}: {}", flag, values.error());
  if (values->size() > most_sweep_values) {
    return ccguard::failure("{}: over {} values", flag, most_sweep_values);
  }
  std::vector<Duration> spans;
  const bool plain = text.find_first_not_of("0123456789,: ") == std::string::npos;
  for (const auto& value : *values) {
    const auto seconds = ccguard::parse_span(value);
    const Duration span = seconds.value_or(-1s) / (1s / unit);
    if (!seconds || (!plain && unit != 1s) || span < least || span > 24h) {
      return ccguard::failure("{}: \"{}\" is not {} from {} to {}", flag, text,
                              unit == 1s ? "seconds" : "whole numbers", least / unit, 24h / unit);
    }
    spans.push_back(span);
  }
  return spans;
}

Result<Scenario> workflow_to_sweep(const SweepOptions& options) {
  if (!options.scenario) {
    const auto built_in = built_in_scenarios().value();
    return std::ranges::find(built_in, "workflow-under-stalls.json", &NamedScenario::name)
        ->scenario;
  }
  return load_scenario(*options.scenario)
      .and_then([&](const Scenario& scenario) -> Result<Scenario> {
        if (ccguard::to_text(json_of(scenario)["sessions"]).find("\"stages\"") !=
            std::string::npos) {
          return scenario;
        }
        return ccguard::failure("{} has no workflow", *options.scenario);
      });
}

Result<Json> stall_rows(const SweepOptions& options, const std::function<void(double)>& progress) {
  const auto windows = spans_of(
      "--stall-ms", options.stall_ms.value_or("60000,180000,300000,600000,1200000"), 1ms, 1ms);
  if (!windows) return ccguard::error_of(windows);
  const auto idles =
      spans_of("--idle-ms", options.idle_ms.value_or("300000,600000,1200000"), 1ms, 1ms);
  if (!idles) return ccguard::error_of(idles);
  return workflow_to_sweep(options).map([&](const Scenario& scenario) {
    return sweep_stalls(scenario, *windows, *idles, options.seeds, progress);
  });
}

Result<Json> breaker_rows(const SweepOptions& options,
                          const std::function<void(double)>& progress) {
  const std::array lists{
      spans_of("--threshold", options.thresholds.value_or("1,2,3,5,10"), 1ms, 1ms),
      spans_of("--cooldown", options.cooldowns.value_or("60,300,600,1800"), 1s, 0s),
      spans_of("--item-time", options.item_time, 1s, 1s),
      spans_of("--outage", options.outage, 1s, 1s),
      spans_of("--between-outages", options.between_outages, 1s, 1min)};
  for (const auto& list : lists) {
    if (!list) return ccguard::error_of(list);
  }
  const auto& [counts, cooldowns, item_time, outage, between] = lists;
  if (item_time->size() + outage->size() + between->size() > 3) {
    return ccguard::failure("only --threshold and --cooldown take lists");
  }
  std::vector<int> thresholds;
  for (const Duration count : *counts) thresholds.push_back(static_cast<int>(count.count()));
  const BatchPlan batch{.seed = 1,
                        .items = options.items,
                        .item_time = item_time->front(),
                        .between_outages = between->front(),
                        .outage = outage->front()};
  return sweep_breaker(batch, thresholds, *cooldowns, options.seeds, progress);
}

Result<Json> swept_rows(const SweepOptions& options) {
  ProgressBar bar;
  return (options.of_stalls() ? stall_rows : breaker_rows)(options,
                                                           [&](double share) { bar.show(share); });
}

}  // namespace

void add_sweep_options(CLI::App& command, SweepOptions& options) {
  auto taken = command.get_options([](const CLI::Option* option) {
    return !option->check_lname("help") && !option->check_lname("json") &&
           !option->check_lname("csv");
  });
  auto* seeds = command.add_option("--seeds", options.seeds,
                                   "runs for each row of a sweep below (default: 100)");
  seeds->check(CLI::Range(1, 100'000));
  for (CLI::Option* other : taken) seeds->excludes(other);
  const auto add_group = [&](const char* title, std::initializer_list<CLI::Option*> group) {
    for (CLI::Option* option : group) {
      option->group(title)->each([&options](const std::string&) { options.are_asked_for = true; });
      for (CLI::Option* other : taken) option->excludes(other);
    }
    taken.insert(taken.end(), group);
  };
  add_group(
      "Options that sweep a workflow's timers, with no log",
      {command.add_option("--stall-ms", options.stall_ms, "values of stallMs"),
       command.add_option("--idle-ms", options.idle_ms, "values of CLAUDE_STREAM_IDLE_TIMEOUT_MS"),
       command.add_option("--scenario", options.scenario, "a scenario file with your workflow")});
  add_group(
      "Options that sweep cctask's circuit breaker, with no log",
      {command.add_option("--threshold", options.thresholds, "values of its threshold"),
       command.add_option("--cooldown", options.cooldowns, "values of its cooldown, in seconds"),
       command.add_option("--items", options.items, "in the batch (default: 100)")
           ->check(CLI::Range(1, 2000)),
       command.add_option("--item-time", options.item_time, "on average (default: 2m)"),
       command.add_option("--outage", options.outage,
                          "an outage's length, on average (default: 20m)"),
       command.add_option("--between-outages", options.between_outages,
                          "on average (default: 4h)")});
}

Result<int> run_sweep(const SweepOptions& options, Layout layout) {
  const auto rows = swept_rows(options);
  if (!rows) return wrong_use(rows.error());
  if (layout == Layout::json) {
    return print_result(ccguard::to_text({{"rows", *rows}}) + '\n', exit_good);
  }
  if (layout == Layout::csv) return print_result(csv_of(*rows), exit_good);
  return print_result(fmt::format("{}\n{}", aligned_table_of(*rows),
                                  options.of_stalls() ? stall_legend : breaker_legend),
                      exit_good);
}

}  // namespace ccsim
