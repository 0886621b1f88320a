#include "guard/plugin/mod.hpp"

#include <algorithm>

#include "guard/wire/event_format.hpp"
#include "guard/wire/json.hpp"
#include "mod_source.hpp"

namespace ccguard {

namespace {

void replace_once(std::string& source, std::string_view from, std::string_view to) {
  source.replace(source.find(from), from.size(), to);
}

void append_without_imports(std::string& source, std::string_view script) {
  while (!script.empty()) {
    const auto line = script.substr(0, std::min(script.find('\n'), script.size() - 1) + 1);
    if (!line.starts_with("import ")) source += line;
    script.remove_prefix(line.size());
  }
}

/// In one file, since clients from 2.1.287 on do not all let `$` cross an import.
std::string mod_script(std::string_view program) {
  std::string source =
      "// `ccguard install` writes this file, and `ccguard uninstall` removes it.\n";
  for (const auto& [name, script] : mod_source) append_without_imports(source += '\n', script);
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
