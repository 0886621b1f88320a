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

class SettingsSearch {
 public:
  explicit SettingsSearch(Host& host) : host_{host} {}

  ClientSettingsPaths run(const Paths& paths) && {
    const auto real = [&](const std::string& path) { return host_.real_path(path).value_or(path); };
    const auto project = resolve(paths.project_folder).value_or(paths.project_folder);
    auto& files = found_.paths;
    files.push_back(paths.client_folder + "/settings.json");
    // In the home folder the project's shared settings are the user's.
    if (auto shared = project + "/.claude/settings.json"; real(shared) != real(files.front())) {
      files.push_back(std::move(shared));
    }
    files.push_back(project + "/.claude/settings.local.json");
    // Of the repository's root the client reads the local settings, and not the shared ones.
    const auto root = repository_root(project);
    if (root && root != project && root != real(host_.env("HOME").value_or(""))) {
      files.push_back(*root + "/.claude/settings.local.json");
    }
    for (const auto stem : managed_stems) add_managed(stem);
    return std::move(found_);
  }

 private:
  /// Nothing if the call failed. That is a problem unless no such file is there: `.git` is a folder
  /// in most work trees.
  template <class T>
  std::optional<T> if_there(const std::string& path, Syscall<T> result) {
    if (result) return std::move(*result);
    if (!is_missing(result.error()) && result.error() != std::errc::is_a_directory) {
      found_.problems.push_back(cannot("read", path)(result.error()));
    }
    return std::nullopt;
  }

  std::optional<std::string> resolve(const std::string& path) {
    return if_there(path, host_.real_path(path));
  }

  /// Where one of git's files of one line points. A relative path starts at the file's folder.
  std::optional<std::string> git_pointer(const std::string& file, std::string_view label = "") {
    const auto read = [&](const File& open) { return read_on(host_, open.fd(), max_config_bytes); };
    const auto text = if_there(file, File::open(host_, file, OpenMode::read).and_then(read));
    if (!text || !text->starts_with(label)) return std::nullopt;
    const std::string target{trimmed(std::string_view{*text}.substr(label.size()))};
    return resolve(target.starts_with('/') ? target : folder_above(file) + '/' + target);
  }

  /// The main work tree, if `tree` is a linked one. A bare repository has none.
  std::optional<std::string> main_work_tree(const std::string& tree) {
    const auto own = git_pointer(tree + "/.git", "gitdir:");
    const auto common = own ? git_pointer(*own + "/commondir") : std::nullopt;
    if (!common) return tree;
    if (!common->ends_with("/.git")) return std::nullopt;
    return folder_above(*common);
  }

  std::optional<std::string> repository_root(std::string folder) {
    for (; !folder.empty(); folder = folder_above(folder)) {
      if (resolve(folder + "/.git")) return main_work_tree(folder);
    }
    return std::nullopt;
  }

  void add_managed(std::string_view stem) {
    found_.paths.push_back(fmt::format("{}.json", stem));
    const auto folder = fmt::format("{}.d", stem);
    auto names =
        if_there(folder, host_.list_directory(folder)).value_or(std::vector<std::string>{});
    std::ranges::sort(names);
    for (const auto& name : names) {
      if (name.ends_with(".json") && !name.starts_with('.')) {
        found_.paths.push_back(fmt::format("{}/{}", folder, name));
      }
    }
  }

  Host& host_;
  ClientSettingsPaths found_;
};

}  // namespace

ClientSettingsPaths client_settings_paths(Host& host, const Paths& paths) {
  return SettingsSearch{host}.run(paths);
}

bool is_managed_path(std::string_view path) {
  return std::ranges::any_of(managed_stems, [&](auto stem) { return path.starts_with(stem); });
}

}  // namespace ccguard
