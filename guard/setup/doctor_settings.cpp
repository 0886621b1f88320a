#include "guard/setup/doctor_settings.hpp"

#include <algorithm>
#include <array>

#include "guard/setup/settings_edit.hpp"
#include "guard/setup/site.hpp"

namespace ccguard {
namespace {

constexpr std::array managed_settings{
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json"};

void examine_switches(Diagnosis& diagnosis, const SettingsFile& file) {
  const auto report = [&](std::string_view key) {
    if (member(file.json, key) != true) return;
    diagnosis.findings.push_back(
        {"hooks_disabled",
         fmt::format("{} sets {}, which turns off the gate, the mod and the status line.",
                     file.path, key),
         std::string{is_managed(file) ? ask_administrator : "Remove that setting."}});
  };
  report("disableAllHooks");
  if (is_managed(file) && !has_guard(file.json)) report("allowManagedHooksOnly");
}

}  // namespace

bool is_managed(const SettingsFile& file) {
  return std::ranges::count(managed_settings, file.path) > 0;
}

std::vector<SettingsFile> examine_settings(Diagnosis& diagnosis, const Context& context) {
  const Site project = Site::of(context, Scope::project);
  auto paths = project.weaker_settings;
  // In the home folder the project's shared settings are the user's.
  if (context.host.real_path(paths.front()) == context.host.real_path(paths.back())) {
    paths.pop_back();
  }
  paths.push_back(project.settings);
  paths.insert(paths.end(), managed_settings.begin(), managed_settings.end());

  std::vector<SettingsFile> files;
  for (const auto& path : paths) {
    if (auto file = SettingsFile::read(context.host, path)) {
      examine_switches(diagnosis, *file);
      files.push_back(std::move(*file));
    } else {
      diagnosis.findings.push_back(
          {"settings_unreadable", file.error() + ". Claude Code may skip the whole file.",
           "Correct the file. It must be plain JSON, with no comment or trailing comma."});
    }
  }
  return files;
}

}  // namespace ccguard
