#include "guard/setup/program.hpp"

#include <algorithm>
#include <optional>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

std::optional<std::string> search_path(Host& host, std::string_view name) {
  const std::string folders = host.env("PATH").value_or("");
  for (std::size_t start = 0; start < folders.size();) {
    const auto end = std::min(folders.find(':', start), folders.size());
    auto path = fmt::format("{}/{}", end == start ? "." : folders.substr(start, end - start), name);
    if (host.is_program(path)) return path;
    start = end + 1;
  }
  return std::nullopt;
}

Syscall<std::string> made_absolute(Host& host, const std::string& path) {
  if (path.starts_with('/') && path.find("/../") == std::string::npos) return path;
  const auto slash = path.rfind('/');
  return host.real_path(path.substr(0, slash)).map([&](const std::string& folder) {
    return folder + path.substr(slash);
  });
}

}  // namespace

bool is_ccguard(std::string_view path) {
  return path.substr(path.rfind('/') + 1).find("ccguard") != std::string_view::npos;
}

Result<std::string> find_program(Host& host, std::string_view name) {
  const bool is_bare = name.find('/') == std::string_view::npos;
  const auto found = is_bare ? search_path(host, name).value_or("") : std::string{name};
  if (!host.is_program(found)) return failure("there is no program at {}", printable(name));

  const auto path = is_ccguard(found) ? made_absolute(host, found) : host.real_path(found);
  if (!path) return failure("cannot tell the absolute path of {}", printable(found));
  if (!is_ccguard(*path)) {
    return failure("{} must have \"ccguard\" in its name, by which `uninstall` knows its hooks",
                   printable(*path));
  }
  if (parse_json(to_text(*path)) != *path) {
    return failure("the program's path is not UTF-8, so the settings cannot hold it");
  }
  return *path;
}

}  // namespace ccguard
