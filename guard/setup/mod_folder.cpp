#include "guard/setup/mod_folder.hpp"

#include <ranges>

#include "guard/host/files.hpp"
#include "guard/plugin/mod.hpp"
#include "guard/wire/json.hpp"

namespace ccguard {
namespace {

/// What stays the same in a file of the mod from one release or path to the next: a script's
/// opening comment, and all of a JSON file but its version.
Json signature_of(std::string_view bytes) {
  auto json = parse_json(bytes);
  if (!json || !json->is_object()) return bytes.substr(0, bytes.find('\n'));
  json->erase("version");
  return *json;
}

bool is_version_of(const ModFile& file, std::string_view bytes) {
  return signature_of(bytes) == signature_of(file.bytes);
}

}  // namespace

Result<> plan_mod(Plan& plan, Host& host, const std::string& folder, const std::string& program) {
  for (const auto& file : mod_files(program)) {
    const auto path = fmt::format("{}/{}", folder, file.path);
    const auto found = read_file(host, path);
    if (!found) return error_of(found);
    if (*found && !is_version_of(file, **found)) {
      return failure("{} is not ccguard's, and is where its mod goes: move it away", path);
    }
    plan.add({path, *found, file.bytes});
  }
  return {};
}

void plan_mod_removal(Plan& plan, Host& host, const std::string& folder) {
  const auto files = mod_files("");
  for (const auto& file : std::views::reverse(files)) {
    const auto path = fmt::format("{}/{}", folder, file.path);
    const auto found = read_file(host, path).value_or(std::nullopt);
    if (found && is_version_of(file, *found)) plan.add({path, found, std::nullopt});
    plan.folders_to_prune.push_back(path.substr(0, path.rfind('/')));
  }
  plan.folders_to_prune.push_back(folder);
}

}  // namespace ccguard
