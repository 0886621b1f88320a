// Plays generated worlds on the real client. docs/hunt.md describes it.
#include <CLI/CLI.hpp>

#include "property_tests/client/drivable.hpp"
#include "property_tests/hunt/hunter.hpp"
#include "sim/engine/parallel.hpp"
#include "sim/process/scratch_directory.hpp"

namespace {

using namespace ccsim;
using namespace ccsim::hunt;
using ccguard::process::put_file;

struct Options {
  HuntPlan plan{.jobs = 3 * all_cores()};  // A world mostly waits.
  std::uint64_t first_seed = 1;
  std::uint64_t seeds = 0;
  bool survey = false;
  std::vector<std::string> files;
  std::string play;
  std::string list;
};

Scenario drivable_file(const std::string& path) {
  const auto world = load_scenario(path);
  if (!world) throw std::runtime_error{world.error()};
  if (const auto checked = client::check_drivable(*world); !checked) {
    throw std::runtime_error{path + ": " + checked.error()};
  }
  return *world;
}

std::vector<NamedScenario> chosen_worlds(const Options& options) {
  std::vector<NamedScenario> worlds;
  worlds.reserve(options.files.size());
  for (const std::string& file : options.files) {
    worlds.push_back({"file-" + std::filesystem::path{file}.stem().string(), drivable_file(file)});
  }
  if (options.seeds == 0 && !options.survey) return worlds;

  const Repertoire repertoire = ask_isolated_client(options.plan);
  fmt::print("The client has {} commands and {} tools.\n", repertoire.commands.size(),
             repertoire.tools.size());
  for (std::uint64_t seed = options.first_seed; seed < options.first_seed + options.seeds; ++seed) {
    worlds.push_back({fmt::format("seed-{}", seed), draw_world(seed, repertoire)});
  }
  if (options.survey) std::ranges::move(survey_worlds(repertoire), std::back_inserter(worlds));
  return worlds;
}

int run(Options options) {
  if (!options.play.empty()) {
    put_file(options.play, nlohmann::json(play_and_judge(drivable_file(options.play))).dump());
    return 0;
  }
  if (!options.list.empty()) {
    const auto [commands, tools] = ask_for_repertoire();
    put_file(options.list, ccguard::to_text({{"commands", commands}, {"tools", tools}}));
    return 0;
  }
  options.plan.program = std::filesystem::canonical("/proc/self/exe");
  options.plan.client = std::filesystem::canonical(options.plan.client);
  const auto worlds = chosen_worlds(options);
  if (worlds.empty()) throw std::runtime_error{"there is no world to play"};
  return hunt::hunt(options.plan, worlds) ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  CLI::App app{"Play generated worlds on the real client, and shrink those that fail"};
  app.add_option("WORLD", options.files, "scenario files to play");
  app.add_option("--client", options.plan.client, "the client's program")->check(CLI::ExistingFile);
  app.add_option("--seeds", options.seeds, "how many worlds to draw")
      ->check(CLI::Range(0, 1'000'000));
  app.add_option("--seed", options.first_seed, "the first seed (default: 1)");
  app.add_flag("--survey", options.survey, "try each command and tool of the client");
  app.add_option("--jobs", options.plan.jobs, "worlds at a time")->check(CLI::Range(1, 1024));
  app.add_option("--replays", options.plan.replays, "chances for a failure to come again");
  app.add_option("--shrink", options.plan.shrink_seconds, "seconds for each kind of failure");
  app.add_option("--out", options.plan.folder, "the folder for worlds and logs");
  // What the program asks of its isolated copies.
  app.add_option("--play", options.play)->group("");
  app.add_option("--list", options.list)->group("");
  CLI11_PARSE(app, argc, argv);
  return run(std::move(options));
} catch (const std::exception& error) {
  fmt::print(stderr, "hunt: {}\n", error.what());
  return 2;
}
