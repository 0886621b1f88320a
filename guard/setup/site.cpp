#include "guard/setup/site.hpp"

namespace ccguard {

Site Site::of(const Context& context, Scope scope) {
  const Paths& paths = context.paths;
  const auto user_settings = paths.client_folder + "/settings.json";
  if (scope == Scope::user) return {scope, paths.client_folder, user_settings, {}};

  const auto folder =
      context.host.real_path(paths.project_folder).value_or(paths.project_folder) + "/.claude";
  return {
      scope, folder, folder + "/settings.local.json", {user_settings, folder + "/settings.json"}};
}

std::vector<SettingsFile> readable_settings(Host& host, std::span<const std::string> paths) {
  std::vector<SettingsFile> files;
  for (const auto& path : paths) {
    if (auto file = SettingsFile::read(host, path)) files.push_back(std::move(*file));
  }
  return files;
}

Json combined(std::span<const SettingsFile> files) {
  Json all{{"env", Json::object()}, {"hooks", Json::object()}};
  for (const auto& file : files) {
    for (const auto& [key, value] : file.json.items()) {
      if (key == "env") {
        all[key].update(value);
      } else if (key != "hooks") {
        all[key] = value;
      }
    }
    for (const auto& [event, groups] : member(file.json, "hooks").items()) {
      for (const Json& group : groups) all["hooks"][event].push_back(group);
    }
  }
  return all;
}

}  // namespace ccguard
