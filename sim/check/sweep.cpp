#include "sim/check/sweep.hpp"

#include <algorithm>
#include <filesystem>

#include "guard/wire/text.hpp"
#include "sim/check/batch.hpp"
#include "sim/check/generator.hpp"
#include "sim/check/shrink.hpp"
#include "sim/engine/parallel.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

void keep_first_findings(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tuple{finding.scenario.empty(), finding.scenario, finding.seed, finding.invariant};
  });
  const auto first_seed = std::ranges::find(findings, "", &Finding::scenario);
  if (findings.end() - first_seed > max_seed_findings) {
    findings.erase(first_seed + max_seed_findings, findings.end());
  }
}

void add_counts(ExcuseCounts& sum, const ExcuseCounts& more) {
  std::ranges::transform(sum, more, sum.begin(), std::plus{});
}

Scenario world_of(std::uint64_t seed, const SweepPlan& plan) {
  return plan.config ? generate_scenario(seed, plan.config->settings) : generate_scenario(seed);
}

void add_run(Totals& totals, const std::string& name, const Scenario& scenario, const Run& run) {
  Hash hash;
  hash.add(scenario.seed);
  hash.add(run.trace_hash);
  totals.trace_hash += hash.value();
  totals.events += run.events;
  totals.probes += run.probes;
  const FileFigures figures{static_cast<std::uint64_t>(run.outcome.past_threshold),
                            static_cast<std::uint64_t>(run.measures.blocked / 1s)};
  if (name.empty()) {
    ++totals.seeds;
    totals.requests += static_cast<std::uint64_t>(run.outcome.requests);
    totals.past_threshold += figures.past_threshold;
    add_counts(totals.excuses, run.excuses);
    totals.blocked_seconds += figures.blocked_seconds;
    totals.simulated_seconds += static_cast<std::uint64_t>(run.measures.elapsed / 1s);
  } else {
    totals.scenarios.push_back(name);
    totals.file_figures[std::filesystem::path{name}.lexically_normal()] = figures;
  }
  if (!run.violation) return;
  ++totals.failures;
  totals.findings.push_back(
      {std::string{name_of(run.violation->invariant)}, scenario.seed, name, run.violation->detail});
  keep_first_findings(totals.findings);
}

void add_replay(Totals& totals, const NamedRecording& file, const SweepPlan& plan) {
  totals.events += file.recording.records.size();
  totals.scenarios.push_back(file.name);
  const auto difference = first_difference(file.recording);
  if (!difference) return;
  ++totals.failures;
  totals.findings.push_back(
      {.invariant = std::string{name_of(Invariant::expectation)},
       .scenario = file.name,
       .detail = *difference,
       .repro = fmt::format(
           "ccsim check {} --seeds 0{}", ccguard::shell_quoted(file.name),
           plan.config ? " --config " + ccguard::shell_quoted(plan.config->path) : "")});
}

/// Each seed is a batch of cctask's, too.
void add_batch(Totals& totals, std::uint64_t seed) {
  const BatchRun run = simulate_batch(generate_batch(seed));
  totals.trace_hash += run.trace_hash;
  totals.probes += run.probes;
  if (!run.violation) return;
  ++totals.failures;
  totals.findings.push_back({std::string{name_of(run.violation->invariant)}, seed, "",
                             run.violation->detail,
                             fmt::format("ccsim run --batch --seed {}", seed)});
  keep_first_findings(totals.findings);
}

/// The files come first, then the seeds, and then the recordings. Gives the case's name.
std::string add_case(Totals& totals, const SweepPlan& plan, std::uint64_t place) {
  if (place < plan.scenarios.size()) {
    const auto& [name, scenario] = plan.scenarios[place];
    add_run(totals, name, scenario, simulate(scenario, plan.subject));
    return name;
  }
  place -= plan.scenarios.size();
  if (place >= plan.seeds) {
    add_replay(totals, plan.recordings[place - plan.seeds], plan);
    return plan.recordings[place - plan.seeds].name;
  }
  const Scenario scenario = world_of(plan.first_seed + place, plan);
  add_run(totals, "", scenario, simulate(scenario, plan.subject));
  add_batch(totals, scenario.seed);
  return "";
}

void add_repro(Finding& finding, const SweepPlan& plan) {
  if (!finding.repro.empty()) return;
  const auto file = std::ranges::find(plan.scenarios, finding.scenario, &NamedScenario::name);
  const Scenario failing = finding.scenario.empty() ? world_of(finding.seed, plan) : file->scenario;
  const Invariant broken = simulate(failing, plan.subject).violation.value().invariant;
  finding.repro = repro_command(shrink(failing, plan.subject, broken), plan.subject);
}

}  // namespace

Totals& Totals::operator+=(const Totals& other) {
  for (const auto& [name, count] : total_counts) this->*count += other.*count;
  trace_hash += other.trace_hash;
  add_counts(excuses, other.excuses);
  probes += other.probes;
  for (const auto& [name, time] : other.times) times[name] += time;
  scenarios.insert(scenarios.end(), other.scenarios.begin(), other.scenarios.end());
  std::ranges::sort(scenarios);
  file_figures.insert(other.file_figures.begin(), other.file_figures.end());
  findings.insert(findings.end(), other.findings.begin(), other.findings.end());
  keep_first_findings(findings);
  return *this;
}

Totals sweep(const SweepPlan& plan, const std::function<void(double)>& progress) {
  const std::uint64_t cases = plan.scenarios.size() + plan.seeds + plan.recordings.size();
  const auto [index, count] = plan.shard;
  std::vector<Totals> parts(plan.jobs);
  const auto run_world = [&](std::uint64_t nth, unsigned worker) {
    using Clock = std::chrono::steady_clock;
    const auto began = Clock::now();
    const auto name = add_case(parts[worker], plan, nth * plan.shard.count + plan.shard.index - 1);
    parts[worker].times[name] +=
        std::chrono::round<std::chrono::microseconds>(Clock::now() - began);
  };
  for_each_in_parallel((cases + count - index) / count, plan.jobs, run_world, progress);

  Totals totals;
  for (const Totals& part : parts) totals += part;
  for (Finding& finding : totals.findings) add_repro(finding, plan);
  return totals;
}

}  // namespace ccsim
