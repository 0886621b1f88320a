#include "guard/plugin/mod.hpp"

#include "guard/wire/event_format.hpp"
#include "guard/wire/json.hpp"
#include "mod_source.hpp"

namespace ccguard {

namespace {

void replace_once(std::string& source, std::string_view from, std::string_view to) {
  source.replace(source.find(from), from.size(), to);
}

/// In one file, since clients from 2.1.287 on do not all let `$` cross an import.
std::string mod_script(std::string_view program) {
  std::string source{mod_source[0].second};
  const auto import = source.find("\nimport ");
  source.erase(import, source.find('\n', import + 1) - import);
  source.append("\n").append(mod_source[1].second);
  replace_once(source, "'@BYPASS_WORD@'", to_text(bypass_word));
  replace_once(source, "'@SPENDING_TOOLS@'", to_text(spending_tools()));
  replace_once(source, "'@CCGUARD@'", to_text(program));
  return source;
}

}  // namespace

std::vector<ModFile> mod_files(std::string_view program) {
  const Json manifest{{"name", "ccguard"},
                      {"version", CCGUARD_VERSION},
                      {"description", "Reports usage to ccguard, and lets it hold new agents."}};
  const Json hooks{{"modules", {"./mod.js"}}};
  // The manifest last: the client may load the folder as soon as that is there.
  return {{"hooks/mod.js", mod_script(program)},
          {"hooks/hooks.json", to_text(hooks, 2) + '\n'},
          {".claude-plugin/plugin.json", to_text(manifest, 2) + '\n'}};
}

}  // namespace ccguard
