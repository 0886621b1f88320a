#include "sim/check/own_config.hpp"

#include "guard/hook/context.hpp"
#include "sim/world/guard_plan_format.hpp"
#include "sim/world/input_file.hpp"

namespace ccsim {

ccguard::Result<OwnConfig> load_config(const std::string& path) {
  return read_input(path, ccguard::max_config_bytes).and_then([&](const std::string& text) {
    return parse_config(text).map_error(in_file(path)).map([&](GuardPlan settings) {
      return OwnConfig{path, std::move(settings)};
    });
  });
}

void impose(SweepPlan& plan, OwnConfig config) {
  for (auto& [name, scenario] : plan.scenarios) {
    // These are facts of the scenario's world, and no settings of the user's.
    GuardPlan guard = config.settings;
    guard.installed = scenario.guard.installed;
    guard.project = scenario.guard.project;
    guard.project_budgets = scenario.guard.project_budgets;
    scenario.guard = std::move(guard);
  }
  for (auto& [name, recording] : plan.recordings) recording.settings = settings_of(config.settings);
  plan.config = std::move(config);
}

}  // namespace ccsim
