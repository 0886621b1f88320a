#include "sim/check/scenario_files.hpp"

#include <filesystem>

#include "built_in_files.hpp"
#include "guard/wire/json_framer.hpp"
#include "sim/replay/recording_format.hpp"
#include "sim/world/input_file.hpp"
#include "sim/world/scenario_format.hpp"

namespace ccsim {
namespace {

Result<std::set<std::string>> files_under(const std::string& path) try {
  if (!std::filesystem::is_directory(path)) return std::set{path};
  std::set<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{path}) {
    // A hidden file is an editor's or macOS's, whatever its ending.
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && entry.path().extension() == ".json") files.insert(entry.path());
  }
  if (files.empty()) return ccguard::failure("{}: no *.json file in this folder", path);
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  return ccguard::failure("cannot read {}: {}", path, error.code().message());
}

Result<> add_file(SweepPlan& plan, const std::string& name, const Json& json, std::size_t size) {
  if (is_recording(json)) {
    return recording_from(json).map(
        [&](Recording recording) { plan.recordings.push_back({name, std::move(recording)}); });
  }
  // Only a recording may be longer, and only its content shows that it is one.
  if (size > max_input_bytes) return ccguard::failure("a scenario file may have 1 MiB at most");
  return scenario_from(json).map(
      [&](Scenario scenario) { plan.scenarios.push_back({name, std::move(scenario)}); });
}

}  // namespace

Result<std::vector<NamedScenario>> built_in_scenarios() {
  std::vector<NamedScenario> scenarios;
  for (const auto& [name, text] : built_in_files) {
    auto scenario = parse_scenario(text);
    if (!scenario) return ccguard::failure("{} (built in): {}", name, scenario.error());
    scenarios.push_back({std::string{name}, std::move(*scenario)});
  }
  return scenarios;
}

Result<std::set<std::string>> json_files(const std::vector<std::string>& paths) {
  std::set<std::string> files;
  for (const auto& path : paths) {
    auto found = files_under(path);
    if (!found) return ccguard::error_of(found);
    files.merge(*found);
  }
  return files;
}

Result<> add_files(SweepPlan& plan, const std::vector<std::string>& paths) {
  const auto files = json_files(paths);
  if (!files) return ccguard::error_of(files);
  for (const auto& file : *files) {
    const auto text = read_input(file, ccguard::max_json_bytes);
    if (!text) return ccguard::error_of(text);
    const auto added = ccguard::parse_json(*text).and_then(
        [&](const Json& json) { return add_file(plan, file, json, text->size()); });
    if (!added) return added.map_error(in_file(file));
  }
  return {};
}

}  // namespace ccsim
