#include "sim/logs/desktop_history.hpp"

#include <algorithm>

namespace ccsim {

std::vector<std::string> desktop_histories(ccguard::Host& host) {
  std::vector<std::string> paths;
  const auto look_in = [&](const char* variable, const char* folder) {
    const auto base = host.env(variable);
    if (!base) return false;
    const auto path = host.real_path(*base + folder + "/Claude/plan-usage-history.json");
    if (path && std::ranges::count(paths, *path) == 0) paths.push_back(*path);
    return true;
  };
  look_in("HOME", "/Library/Application Support");
  look_in("APPDATA", "");
  if (!look_in("XDG_CONFIG_HOME", "")) look_in("HOME", "/.config");
  return paths;
}

}  // namespace ccsim
