#include "property_tests/hunt/hunter.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>
#include <mutex>
#include <set>

#include "guard/process/process.hpp"
#include "property_tests/client/drivable.hpp"
#include "sim/check/report.hpp"
#include "sim/check/shrink.hpp"
#include "sim/engine/parallel.hpp"
#include "sim/process/scratch_directory.hpp"
#include "sim/world/schema.hpp"

namespace ccsim::hunt {
namespace {

namespace process = ccguard::process;

/// Longer than two trials that both run out of patience.
constexpr auto longest_play = 8min;

/// Runs `hunt TASK FILE` cut off from the machine. It gets `input` in that file, and answers there.
Result<nlohmann::json> run_isolated(const HuntPlan& plan, const char* task, std::string_view input,
                                    const std::filesystem::path& log) {
  const process::ScratchDirectory scratch;
  const auto file = scratch.path() / "message.json";
  process::put_file(file, input);
  process::Launch launch{.argv = {ISOLATE_PATH, plan.client, plan.program, task, file},
                         .environment = {{"PATH", "/usr/bin:/bin"}}};
  if (const char* guard = std::getenv("CCGUARD_UNDER_TEST")) {
    launch.environment["CCGUARD_UNDER_TEST"] = guard;
  }
  const auto outcome = process::run(std::move(launch), longest_play);
  process::put_file(log, outcome.out + outcome.err);
  if (outcome.exit_code != 0) {
    return ccguard::failure(
        "{}", outcome.timed_out ? "it did not end" : outcome.err.substr(0, outcome.err.find('\n')));
  }
  return nlohmann::json::parse(process::file_bytes(file));
}

/// Leaves NAME.json and NAME.log.
Verdict play(const HuntPlan& plan, const std::string& name, const Scenario& world) {
  const auto text = ccguard::to_text(json_of(world), 2) + '\n';
  process::put_file(plan.folder / (name + ".json"), text);
  const auto answer = run_isolated(plan, "--play", text, plan.folder / (name + ".log"));
  return answer ? answer->get<Verdict>()
                : Verdict{.failures = {{"harness: " + answer.error(), "see the log"}}};
}

struct Catch {
  NamedScenario world;
  Verdict verdict;
  std::set<std::string> confirmed;  ///< The failures that came again.
};

Catch try_world(const HuntPlan& plan, const NamedScenario& world) {
  Catch result{world, play(plan, world.name, world.scenario)};
  const auto& failures = result.verdict.failures;
  const auto confirm_by = [&](const Verdict& again) {
    for (const auto& [failure, detail] : again.failures) {
      if (failures.contains(failure)) result.confirmed.insert(failure);
    }
  };
  if (plan.replays == 0) confirm_by(result.verdict);
  for (int replay = 0; replay < plan.replays && result.confirmed.size() < failures.size();
       ++replay) {
    confirm_by(play(plan, world.name + "-again", world.scenario));
  }
  return result;
}

std::string lines_for(const Catch& result) {
  std::string lines;
  for (const auto& [failure, detail] : result.verdict.failures) {
    lines +=
        fmt::format("{}  {}: {} ({})\n", result.confirmed.contains(failure) ? "FAILED" : "once  ",
                    result.world.name, failure, detail);
  }
  return lines.empty() ? fmt::format("passed  {}\n", result.world.name) : lines;
}

/// Leaves NAME.json, and gives its path.
std::filesystem::path shrink_on_client(const HuntPlan& plan, const std::string& name,
                                       const Scenario& failing, const std::string& failure) {
  const auto deadline = process::Clock::now() + plan.shrink_seconds * 1s;
  const auto duration_of = [](const Scenario& world) {
    return simulate(world, {Level::rules}).measures.elapsed;
  };
  // A field that is left out has its default, and a reset's is an hour.
  const Duration longest = duration_of(failing) + 2min;
  Scenario small = shrink(failing, [&](const Scenario& world) {
    return process::Clock::now() < deadline && client::check_drivable(world) &&
           !world.sessions.empty() && duration_of(world) <= longest &&
           play(plan, name + "-try", world).failures.contains(failure);
  });
  small.about = failure;
  const auto path = plan.folder / (name + ".json");
  process::put_file(path, ccguard::to_text(json_of(small), 2) + '\n');
  return path;
}

void print_totals(const std::vector<Catch>& catches) {
  int requests = 0;
  int compared = 0;
  int failed = 0;
  int failed_once = 0;
  ExcuseCounts excuses{};
  for (const auto& [world, verdict, confirmed] : catches) {
    requests += verdict.requests;
    compared += verdict.was_compared ? 1 : 0;
    if (!verdict.failures.empty()) ++(confirmed.empty() ? failed_once : failed);
    std::ranges::transform(excuses, verdict.excuses, excuses.begin(), std::plus{});
  }
  fmt::print(
      "\n{} worlds made {} requests; {} worlds were compared with the simulator\n"
      "Excused past a limit: {}\n"
      "{} worlds failed, and {} more failed once and not again\n",
      catches.size(), requests, compared, excuses_text(excuses), failed, failed_once);
}

}  // namespace

Repertoire ask_isolated_client(const HuntPlan& plan) {
  const auto answer = run_isolated(plan, "--list", "", plan.folder / "repertoire.log");
  if (!answer) throw std::runtime_error{answer.error()};
  return {answer->at("commands"), answer->at("tools")};
}

bool hunt(const HuntPlan& plan, const std::vector<NamedScenario>& worlds) {
  std::mutex printing;
  const auto say = [&](const std::string& line) {
    const std::scoped_lock lock{printing};
    std::cout << line << std::flush;
  };
  std::vector<Catch> catches(worlds.size());
  const auto try_one = [&](std::uint64_t index, unsigned /*worker*/) {
    say(lines_for(catches[index] = try_world(plan, worlds[index])));
  };
  for_each_in_parallel(worlds.size(), plan.jobs, try_one, {});
  print_totals(catches);

  // Of each kind, the smallest world.
  std::map<std::string, const Catch*> kinds;
  const auto size_of = [](const Catch* each) {
    return json_of(each->world.scenario).dump().size();
  };
  for (const Catch& each : catches) {
    for (const std::string& failure : each.confirmed) {
      const Catch*& smallest = kinds[failure];
      if (smallest == nullptr || size_of(&each) < size_of(smallest)) smallest = &each;
    }
  }
  const auto shrink_one = [&](std::uint64_t index, unsigned /*worker*/) {
    const auto& [failure, found] = *std::next(kinds.begin(), static_cast<std::ptrdiff_t>(index));
    const auto name = fmt::format("{}-shrunk-{}", found->world.name, index + 1);
    say(fmt::format("\n{}\n  make hunt WORLDS={}\n", failure,
                    shrink_on_client(plan, name, found->world.scenario, failure).string()));
  };
  for_each_in_parallel(kinds.size(), plan.jobs, shrink_one, {});
  return kinds.empty();
}

}  // namespace ccsim::hunt
