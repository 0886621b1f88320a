#include <memory>

#include "guard/wire/text.hpp"
#include "sim/check/batch.hpp"
#include "sim/check/generator.hpp"
#include "sim/check/report.hpp"
#include "sim/cli/command.hpp"
#include "sim/world/outcome_format.hpp"
#include "sim/world/scenario_format.hpp"
#include "sim/world/schema.hpp"
#include "sim/world/world.hpp"

namespace ccsim {
namespace {

struct RunOptions {
  std::optional<std::string> file;
  std::optional<std::string> text;
  std::optional<std::uint64_t> seed;
  Subject subject;
  bool json = false;
  bool show_scenario = false;
  bool status_log = false;
  bool batch = false;
};

Result<Scenario> chosen_scenario(const RunOptions& options) {
  if (!options.file && !options.text) return generate_scenario(*options.seed);
  auto scenario = options.file ? load_scenario(*options.file) : parse_scenario(*options.text);
  if (scenario && options.seed) scenario->seed = *options.seed;
  return scenario;
}

void print_timeline_entry(Duration at, std::string_view who, std::string_view what) {
  const std::chrono::hh_mm_ss time{at};
  fmt::print("{:3}:{:02}:{:02}.{:03}  {:<9} {}\n", time.hours().count(), time.minutes().count(),
             time.seconds().count(), time.subseconds().count(), who, what);
}

void print_status_record(Instant at, std::string_view payload) {
  fmt::print("{{\"ts\":{},\"payload\":{}}}\n", ccguard::to_epoch(at), payload);
}

/// A figure of the summary, with its unit.
std::string figure_text(std::string_view key, const Json& value) {
  if (value.is_string()) return value;
  auto text = ccguard::to_text(value);
  if (key == "overshoot") return text + " points of the 5-hour window";
  if (key == "blocked" || key == "elapsed") {
    const std::chrono::seconds span{value.get<std::int64_t>()};
    return span < 1min ? text + " s" : fmt::format("{} s ({})", text, ccguard::format_span(span));
  }
  const bool counts_requests = key.starts_with("wasted_") || key == "past_threshold" ||
                               key == "after_reset" || key == "rejected";
  return counts_requests ? text + (value == 1 ? " request" : " requests") : text;
}

std::string run_summary(const Run& run, bool as_json) {
  Json json = json_of(run.outcome, run.measures);
  json["excuses"] = as_json ? excuses_json(run.excuses) : Json(excuses_text(run.excuses));
  json["trace_hash"] = fmt::format("{:016x}", run.trace_hash);
  const auto& violation = run.violation;
  if (as_json) {
    json["violation"] = violation ? Json{{"invariant", name_of(violation->invariant)},
                                         {"detail", violation->detail}}
                                  : Json{};
    return ccguard::to_text(json) + '\n';
  }
  std::string text = "\n";
  for (const auto& [key, value] : json.items()) {
    text += fmt::format("{:<19} {}\n", key, figure_text(key, value));
  }
  return text + (violation ? fmt::format("\nViolated {}: {}\n", name_of(violation->invariant),
                                         violation->detail)
                           : "\nNo violation.\n");
}

Result<int> run_one_batch(std::uint64_t seed) {
  const BatchRun run =
      simulate_batch(generate_batch(seed), cctask::run_batch, print_timeline_entry);
  if (std::fflush(stdout) != 0) return ccguard::failure("cannot write to stdout");
  return print_result(run.violation ? "" : "\nNo violation.\n",
                      run.violation ? exit_finding : exit_good);
}

Result<int> run_one_world(const RunOptions& options) {
  if (options.batch) return run_one_batch(*options.seed);
  if (!options.file && !options.text && !options.seed) {
    return wrong_use("name a scenario file, or give --seed; see `ccsim run --help`");
  }
  const auto scenario = chosen_scenario(options);
  if (!scenario) return wrong_use(scenario.error());
  if (options.show_scenario) {
    return print_result(ccguard::to_text(json_of(*scenario), 2) + '\n', exit_good);
  }

  Listeners listeners;
  if (options.status_log) {
    listeners.status_line = print_status_record;
  } else if (!options.json) {
    listeners.timeline = print_timeline_entry;
  }
  const Run run = simulate(*scenario, options.subject, listeners);
  if (std::fflush(stdout) != 0) return ccguard::failure("cannot write to stdout");
  return print_result(options.status_log ? "" : run_summary(run, options.json),
                      run.violation ? exit_finding : exit_good);
}

}  // namespace

Command add_run(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  auto* command = app.add_subcommand("run", "Run one world, and print it as a timeline");
  auto* file = command->add_option("SCENARIO", options->file, "a scenario file");
  command->add_option("--inline", options->text, "a scenario, as JSON")->excludes(file);
  command
      ->add_option("--seed", options->seed, "run this seed's world, or the scenario with this seed")
      ->check(whole_number());
  add_subject_options(*command, options->subject);
  auto* json = command->add_flag("--json", options->json, "print the outcome as one JSON object");
  command
      ->add_flag("--status-log", options->status_log,
                 "print the status line's payloads, as a log for replay")
      ->excludes(json);
  command->add_flag("--show-scenario", options->show_scenario,
                    "print the scenario, and do not run it");
  command->add_flag("--batch", options->batch, "run the seed's cctask batch instead")
      ->needs("--seed")
      ->excludes(file, "--inline", json);
  command->footer("Example:\n  ccsim run --seed 7");
  return {command, [options] { return run_one_world(*options); }};
}

}  // namespace ccsim
