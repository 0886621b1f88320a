#include "guard/plugin/mod.hpp"

#include "guard/wire/json.hpp"
#include "mod_source.hpp"

namespace ccguard {

std::vector<ModFile> mod_files(std::string_view program) {
  constexpr std::string_view placeholder = "'@CCGUARD@'";
  std::string source{mod_source.front().second};
  source.replace(source.find(placeholder), placeholder.size(), to_text(program));

  const Json manifest{{"name", "ccguard"},
                      {"version", CCGUARD_VERSION},
                      {"description", "Reports usage to ccguard, and lets it hold new agents."}};
  const Json hooks{{"modules", {"./mod.js"}}};
  // The manifest last: the client may load the folder as soon as that is there.
  return {{"hooks/mod.js", source},
          {"hooks/hooks.json", to_text(hooks, 2) + '\n'},
          {".claude-plugin/plugin.json", to_text(manifest, 2) + '\n'}};
}

}  // namespace ccguard
