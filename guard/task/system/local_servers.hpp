#pragma once

#include "guard/task/system/place.hpp"
#include "guard/task/system/recipe.hpp"

namespace cctask {

/// `claude mcp add` keeps a project's servers in the user's config, under the checkout's path,
/// where a client in a worktree does not look. This hands them to it, in a file that lasts as long
/// as this.
class LocalServers {
 public:
  /// Adds the client's flag to `recipe`, if there are any. It throws.
  LocalServers(const Place& place, Recipe& recipe);
  LocalServers(const LocalServers&) = delete;
  LocalServers& operator=(const LocalServers&) = delete;
  ~LocalServers();

 private:
  const Place& place_;
  std::string file_ = place_.private_file("servers.json");
};

}  // namespace cctask
