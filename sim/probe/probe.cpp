#include "sim/probe/probe.hpp"

#include "built_in_cases.hpp"
#include "sim/check/scenario_files.hpp"
#include "sim/engine/parallel.hpp"
#include "sim/world/input_file.hpp"
#include "sim/world/scenario_format.hpp"

namespace ccsim::probe {
namespace {

constexpr auto timing_budget = 10s;

std::vector<HookEvent> events_of(const Cue& cue) {
  switch (cue.event) {
    case Occasion::tool:
      return {HookEvent::before_tool, HookEvent::after_tool, HookEvent::after_batch};
    case Occasion::before_tool:
      return {HookEvent::before_tool};
    case Occasion::after_batch:
      return {HookEvent::after_batch};
    case Occasion::stop:
      return {cue.agent ? HookEvent::agent_stop : HookEvent::stop};
    default:
      return {HookEvent::prompt};
  }
}

std::vector<HookRun> run_hooks(Stage& stage, const Candidate& candidate, const Cue& cue) {
  std::vector<HookRun> runs;
  for (const HookEvent event : events_of(cue)) {
    const bool tool_was_refused = !runs.empty() && runs.front().reply().refuses;
    if (!candidate.events.contains(event) || (event == HookEvent::after_tool && tool_was_refused)) {
      continue;
    }
    auto outcome = stage.run_gate(event, cue);
    runs.push_back({event, std::move(outcome), stage.last_input()});
    if (runs.back().holds() || runs.back().reply().stops) break;
  }
  return runs;
}

std::optional<Objection> play(Stage& stage, const Candidate& candidate, const Cue& cue) {
  stage.begin(cue);
  if (cue.event == Occasion::status_line) return judge_sensor(stage.run_sensor(cue));
  const auto runs = run_hooks(stage, candidate, cue);
  return judge_gate(cue, runs, cue.headless && stage.client_was_ended(cue));
}

Result<CaseResult> run_case(const Candidate& candidate, const Case& each) try {
  CaseResult result{each.name, each.scenario.about};
  if (!candidate.max_age && std::ranges::any_of(each.scenario.script, &Cue::after_max_age)) {
    result.end = CaseEnd::skipped;
    return result;
  }
  const auto began = process::Clock::now();
  Stage stage{candidate};
  for (std::size_t line = 0; line < each.scenario.script.size(); ++line) {
    const Cue& cue = each.scenario.script[line];
    auto objection = play(stage, candidate, cue);
    if (!objection) continue;
    if (cue.event == Occasion::status_line) objection->input = stage.last_input();
    objection->right = right_reply(cue);
    result.objections.emplace(line, *objection);
    if (objection->flaw == Flaw::hangs) break;  // Each further one would cost as long.
  }
  result.time = process::Clock::now() - began;
  if (each.is_known_to_fail) {
    result.end = result.objections.empty() ? CaseEnd::mended : CaseEnd::known;
  } else if (!result.objections.empty()) {
    result.end = CaseEnd::failed;
  }
  return result;
} catch (const std::runtime_error& error) {
  return ccguard::failure("{}", error.what());
}

/// Only runs that return as they should are counted.
Timing time_runs(std::string path, std::size_t count,
                 const std::function<process::Outcome()>& run) {
  Timing timing{std::move(path)};
  const auto deadline = process::Clock::now() + timing_budget;
  while (timing.runs.size() < count && process::Clock::now() < deadline) {
    const auto outcome = run();
    if (outcome.timed_out || outcome.exit_code != 0) break;
    timing.runs.push_back(outcome.wall_time);
  }
  return timing;
}

Result<std::vector<Timing>> time_guard(const Candidate& candidate, std::size_t runs) try {
  Stage stage{candidate};
  const Cue status{.five_hour = {.used = 40_pct}, .seven_day = {.used = 20_pct, .resets_in = 72h}};
  const Cue hook{.expect = Verdict::pass};
  const auto event = candidate.events.contains(HookEvent::before_tool) ? HookEvent::before_tool
                                                                       : *candidate.events.begin();
  const auto sense = [&] {
    stage.begin(status);
    return stage.run_sensor(status);
  };
  return std::vector{time_runs("sensor", runs, sense),
                     time_runs("gate", runs, [&] { return stage.run_gate(event, hook); })};
} catch (const std::runtime_error& error) {
  return ccguard::failure("{}", error.what());
}

}  // namespace

Result<std::vector<Case>> load_cases(const std::vector<std::string>& paths) {
  std::vector<Case> cases;
  if (paths.empty()) {
    for (const auto& [file, text] : built_in_cases) {
      auto scenario = parse_scenario(text, Player::probe).map_error(in_file(std::string{file}));
      if (!scenario) return ccguard::error_of(scenario);
      cases.push_back({std::filesystem::path{file}.stem(), std::move(*scenario)});
    }
  }
  const auto files = json_files(paths);
  if (!files) return ccguard::error_of(files);
  for (const auto& file : *files) {
    auto scenario = load_scenario(file, Player::probe);
    if (!scenario) return ccguard::error_of(scenario);
    cases.push_back({file, std::move(*scenario)});
  }
  return cases;
}

std::span<const std::pair<std::string_view, std::string_view>> built_in_case_files() {
  return built_in_cases;
}

std::size_t Results::count(CaseEnd end) const {
  return static_cast<std::size_t>(std::ranges::count(cases, end, &CaseResult::end));
}

Result<Results> examine(const Candidate& candidate, const std::vector<Case>& cases, Effort effort) {
  std::vector<Result<CaseResult>> ran(cases.size());
  for_each_in_parallel(
      cases.size(), effort.jobs,
      [&](std::uint64_t index, unsigned) { ran[index] = run_case(candidate, cases[index]); },
      nullptr);
  Results results;
  for (auto& result : ran) {
    if (!result) return ccguard::error_of(result);
    results.cases.push_back(std::move(*result));
  }
  return time_guard(candidate, effort.timed_runs).map([&](std::vector<Timing> timings) {
    results.timings = std::move(timings);
    return std::move(results);
  });
}

}  // namespace ccsim::probe
