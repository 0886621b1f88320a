#include "guard/task/system/local_servers.hpp"

#include <algorithm>

#include "guard/host/files.hpp"
#include "guard/task/system/trouble.hpp"

namespace cctask {

LocalServers::LocalServers(const Place& place, Recipe& recipe) : place_{place} {
  using ccguard::member;
  if (!recipe.prompt || recipe.in_place ||
      std::ranges::count(recipe.words, "--strict-mcp-config") > 0) {
    return;
  }
  const auto folder =
      place.host.env("CLAUDE_CONFIG_DIR").value_or(place.host.env("HOME").value_or(""));
  const auto bytes =
      read_file(place.host, folder + "/.claude.json", max_manifest_bytes).value_or("");
  const Json config = ccguard::parse_json(bytes.value_or("")).value_or(Json{});
  // The client files a linked worktree under the main one.
  const fs::path common = place.git.common_folder;
  const std::string project =
      common.filename() == ".git" ? common.parent_path().string() : place.git.top;
  const Json& servers = member(member(member(config, "projects"), project), "mcpServers");
  if (servers.empty()) return;
  must(replace_file(place.host, file_, ccguard::to_text({{"mcpServers", servers}})));
  recipe.words.insert(recipe.words.begin(), "--mcp-config=" + file_);
}

LocalServers::~LocalServers() {
  (void)remove_file(place_.host, file_);
}

}  // namespace cctask
