#include "guard/plugin/mod.hpp"

#include "guard/wire/event_format.hpp"
#include "guard/wire/json.hpp"
#include "mod_source.hpp"

namespace ccguard {

namespace {

void fill_in(std::string& source, std::string_view name, const Json& value) {
  const auto placeholder = fmt::format("'@{}@'", name);
  if (const auto at = source.find(placeholder); at != std::string::npos) {
    source.replace(at, placeholder.size(), to_text(value));
  }
}

}  // namespace

std::vector<ModFile> mod_files(std::string_view program) {
  std::vector<ModFile> files;
  for (const auto& [name, text] : mod_source) {
    std::string source{text};
    fill_in(source, "BYPASS_WORD", bypass_word);
    fill_in(source, "SPENDING_TOOLS", spending_tools());
    fill_in(source, "CCGUARD", program);  // Last, as the path could look like a placeholder.
    files.push_back({fmt::format("hooks/{}", name), std::move(source)});
  }

  const Json manifest{{"name", "ccguard"},
                      {"version", CCGUARD_VERSION},
                      {"description", "Reports usage to ccguard, and lets it hold new agents."}};
  const Json hooks{{"modules", {"./mod.js"}}};
  // The manifest last: the client may load the folder as soon as that is there.
  files.push_back({"hooks/hooks.json", to_text(hooks, 2) + '\n'});
  files.push_back({".claude-plugin/plugin.json", to_text(manifest, 2) + '\n'});
  return files;
}

}  // namespace ccguard
