#include "sim/cli/exhaustive.hpp"

#include <future>

#include "guard/wire/json.hpp"
#include "sim/check/exhaustive.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/progress_bar.hpp"

namespace ccsim {
namespace {

std::vector<Enumeration> enumerate_all() {
  std::vector<std::future<Enumeration>> running;
  running.reserve(small_world_count());
  for (std::size_t world = 0; world < small_world_count(); ++world) {
    running.push_back(std::async(std::launch::async, [world] { return enumerate_world(world); }));
  }
  ProgressBar bar;
  std::vector<Enumeration> results;
  for (auto& each : running) {
    results.push_back(each.get());
    bar.show(static_cast<double>(results.size()) / static_cast<double>(running.size()));
  }
  return results;
}

}  // namespace

ccguard::Result<int> run_exhaustive(bool as_json) {
  using ccguard::Json;
  Json json{{"worlds", Json::array()}, {"violations", Json::array()}};
  std::string text;
  for (const Enumeration& each : enumerate_all()) {
    json["worlds"].push_back(
        {{"name", each.world}, {"states", each.states}, {"endings", each.endings}});
    text +=
        fmt::format("{:<40} {:>7} states, {:>4} endings\n", each.world, each.states, each.endings);
    if (each.invariant.empty()) continue;
    json["violations"].push_back({{"invariant", each.invariant},
                                  {"world", each.world},
                                  {"detail", each.detail},
                                  {"repro", "ccsim check --exhaustive"}});
    text += fmt::format("  FAILED: {}, after {}\n", each.invariant, each.detail);
  }
  const bool good = json["violations"].empty();
  if (good) text += "No violation in any order of system calls, with no fault or any one\n";
  return print_result(as_json ? ccguard::to_text(json) + '\n' : text,
                      good ? exit_good : exit_finding);
}

}  // namespace ccsim
