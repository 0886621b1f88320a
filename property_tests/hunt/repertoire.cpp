#include "property_tests/hunt/repertoire.hpp"

#include <algorithm>

#include "property_tests/client/rig.hpp"

namespace ccsim::hunt {
namespace {

namespace process = ccguard::process;

/// Only a mod is told of the commands that a terminal alone has.
constexpr std::string_view listing_mod = R"(export function register(on) {
  on('turn.start', async ($, e, next) => {
    await $.fs.write('commands.json', JSON.stringify(await $.command.list()))
    return next(e)
  })
})";

std::vector<std::string> names_in(const Json& list, const char* what) {
  std::vector<std::string> names;
  for (const Json& entry : list) names.push_back(entry.at("name"));
  if (names.empty()) throw std::runtime_error{std::string{"the client has named no "} + what};
  std::ranges::sort(names);
  return names;
}

}  // namespace

Repertoire ask_for_repertoire() {
  Scenario world = client::world_with(40);
  world.guard.installed = false;
  client::Rig rig{world, client::on_cue({})};
  const auto mod = rig.user().home() / ".claude/skills/listing";
  process::put_file(mod / ".claude-plugin/plugin.json", R"({"name": "listing"})");
  process::put_file(mod / "hooks/hooks.json", R"({"modules": ["./mod.js"]})");
  process::put_file(mod / "hooks/mod.js", listing_mod);

  const auto& terminal = rig.open(rig.user().claude({}, {{"ENABLE_TOOL_SEARCH", "false"}}));
  if (!client::Rig::is_answered(terminal, "Hello.")) {
    throw std::runtime_error{"the client does not answer a prompt"};
  }
  const auto commands = process::file_bytes(rig.user().project() / "commands.json");
  return {names_in(ccguard::parse_json(commands).value_or(Json{}), "commands"),
          names_in(*rig.ledger().paid().requests.front().conversation.tools, "tools")};
}

}  // namespace ccsim::hunt
