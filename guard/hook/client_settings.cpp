#include "guard/hook/client_settings.hpp"

#include <algorithm>
#include <array>

#include "guard/host/files.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr std::array<std::string_view, 2> managed_stems{
    "/etc/claude-code/managed-settings",
    "/Library/Application Support/ClaudeCode/managed-settings"};

std::string folder_above(const std::string& path) {
  const auto slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

/// Where one of git's files of one line points. A relative path starts at the file's folder.
std::optional<std::string> git_pointer(Host& host, const std::string& file,
                                       std::string_view label = "") {
  const auto text = read_file(host, file, max_config_bytes).value_or(std::nullopt);
  if (!text || !text->starts_with(label)) return std::nullopt;
  const std::string target{trimmed(std::string_view{*text}.substr(label.size()))};
  const auto real =
      host.real_path(target.starts_with('/') ? target : folder_above(file) + '/' + target);
  return real ? std::optional{*real} : std::nullopt;
}

/// The main work tree, if `tree` is a linked one. A bare repository has none.
std::optional<std::string> main_work_tree(Host& host, const std::string& tree) {
  const auto own = git_pointer(host, tree + "/.git", "gitdir:");
  const auto common = own ? git_pointer(host, *own + "/commondir") : std::nullopt;
  if (!common) return tree;
  if (!common->ends_with("/.git")) return std::nullopt;
  return folder_above(*common);
}

std::optional<std::string> repository_root(Host& host, std::string folder) {
  for (; !folder.empty(); folder = folder_above(folder)) {
    if (host.real_path(folder + "/.git")) return main_work_tree(host, folder);
  }
  return std::nullopt;
}

void add_managed(std::vector<std::string>& files, Host& host, std::string_view stem) {
  files.push_back(fmt::format("{}.json", stem));
  const auto folder = fmt::format("{}.d", stem);
  auto names = host.list_directory(folder).value_or(std::vector<std::string>{});
  std::ranges::sort(names);
  for (const auto& name : names) {
    if (name.ends_with(".json") && !name.starts_with('.')) {
      files.push_back(fmt::format("{}/{}", folder, name));
    }
  }
}

}  // namespace

std::vector<std::string> client_settings_paths(Host& host, const Paths& paths) {
  const auto real = [&](const std::string& path) { return host.real_path(path).value_or(path); };
  const auto project = real(paths.project_folder);
  std::vector files{paths.client_folder + "/settings.json"};
  // In the home folder the project's shared settings are the user's.
  if (auto shared = project + "/.claude/settings.json"; real(shared) != real(files.front())) {
    files.push_back(std::move(shared));
  }
  files.push_back(project + "/.claude/settings.local.json");
  // Of the repository's root the client reads the local settings, and not the shared ones.
  const auto root = repository_root(host, project);
  if (root && root != project && root != real(host.env("HOME").value_or(""))) {
    files.push_back(*root + "/.claude/settings.local.json");
  }
  for (const auto stem : managed_stems) add_managed(files, host, stem);
  return files;
}

bool is_managed_path(std::string_view path) {
  return std::ranges::any_of(managed_stems, [&](auto stem) { return path.starts_with(stem); });
}

}  // namespace ccguard
