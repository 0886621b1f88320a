#include "guard/setup/doctor_settings.hpp"

#include "guard/hook/client_settings.hpp"
#include "guard/wire/settings_format.hpp"

namespace ccguard {

bool is_managed(const SettingsFile& file) {
  return is_managed_path(file.path);
}

std::vector<SettingsFile> examine_settings(Diagnosis& diagnosis, const Context& context) {
  std::vector<SettingsFile> files;
  const auto found = client_settings_paths(context.host, context.paths);
  for (const auto& problem : found.problems) {
    diagnosis.findings.push_back(
        {"settings_unreadable", problem + ". It may lead to more of Claude Code's settings.",
         "Make it readable. Until then, a session passes until it has reported limits."});
  }
  for (const auto& path : found.paths) {
    if (auto file = SettingsFile::read(context.host, path)) {
      files.push_back(std::move(*file));
    } else {
      diagnosis.findings.push_back(
          {"settings_unreadable", file.error() + ". Claude Code may skip the whole file.",
           "Correct the file. It must be plain JSON, with no comment or trailing comma."});
    }
  }
  return files;
}

VariableLookup session_variables(Host& host, const Json& settings) {
  return [&host, env = member(settings, "env")](const char* name) -> std::optional<std::string> {
    const Json& value = member(env, name);
    if (value.is_null()) return host.env(name);
    auto text = setting_text(value);
    if (text.empty()) return std::nullopt;
    return text;
  };
}

}  // namespace ccguard
