#include "guard/setup/hook_entries.hpp"

#include <algorithm>
#include <limits>

#include "guard/setup/program.hpp"
#include "guard/setup/shell_words.hpp"

namespace ccguard {
namespace {

std::vector<Words> commands_of(const Json& hook) {
  const auto command = string_of(member(hook, "command"));
  if (!hook.contains("args")) return simple_commands(command);
  Words words{std::string{command}};
  for (const Json& argument : hook["args"]) words.emplace_back(string_of(argument));
  return {words};
}

/// A word that may stand before the program in a simple command.
bool is_prefix(const std::string& word) {
  return word == "exec" || word == "env" || word.find('=') < word.find('/');
}

std::optional<GateHook> as_gate_hook(const Json& hook) {
  const auto commands = commands_of(hook);
  for (const Words& words : commands) {
    const auto program = std::ranges::find_if_not(words, is_prefix);
    if (words.end() - program < 2 || !is_ccguard(program[0]) || program[1] != "gate") continue;
    return GateHook{*program,
                    number_between(member(hook, "timeout"), 0, std::numeric_limits<double>::max()),
                    commands.size() > 1 || program != words.begin()};
  }
  return std::nullopt;
}

bool is_plain_gate(const Json& hook) {
  const auto gate = as_gate_hook(hook);
  return gate && !gate->is_custom;
}

bool matches_everything(const Json& group) {
  const auto matcher = string_of(member(group, "matcher"));
  return matcher.empty() || matcher == "*" || matcher == ".*";
}

Json entry_for(const GatedEvent& event, const std::string& program) {
  Json hook{{"type", "command"}, {"command", program}, {"args", Json::array({"gate"})}};
  if (event.is_tool_event) hook["args"].push_back("--tool");
  if (event.can_hold) hook["timeout"] = hold_timeout;
  return hook;
}

/// Drops the plain gates among an event's groups, and the groups that this empties. `wanted`, if
/// any, takes the place of the first that matches everything, or else comes last.
void replace_gates(Json& groups, std::optional<Json> wanted) {
  Json kept_groups = Json::array();
  for (Json& group : groups) {
    if (const Json& hooks = member(group, "hooks"); hooks.is_array() && !hooks.empty()) {
      Json kept = Json::array();
      for (const Json& hook : hooks) {
        if (!is_plain_gate(hook)) {
          kept.push_back(hook);
        } else if (wanted && matches_everything(group)) {
          kept.push_back(*std::exchange(wanted, std::nullopt));
        }
      }
      if (kept.empty()) continue;
      group["hooks"] = std::move(kept);
    }
    kept_groups.push_back(std::move(group));
  }
  if (wanted) kept_groups.push_back({{"hooks", Json::array({*wanted})}});
  groups = std::move(kept_groups);
}

}  // namespace

std::vector<GateHook> gate_hooks(const Json& settings, std::string_view event) {
  std::vector<GateHook> gates;
  for (const Json& group : member(member(settings, "hooks"), event)) {
    if (!matches_everything(group) || !member(group, "hooks").is_array()) continue;
    for (const Json& hook : group["hooks"]) {
      if (auto gate = as_gate_hook(hook)) gates.push_back(std::move(*gate));
    }
  }
  return gates;
}

void add_gate_hooks(Json& settings, const std::string& program) {
  for (const auto& event : gated_events) {
    const bool has_custom =
        std::ranges::any_of(gate_hooks(settings, event.name), &GateHook::is_custom);
    replace_gates(settings["hooks"][event.name],
                  has_custom ? std::nullopt : std::make_optional(entry_for(event, program)));
  }
}

void remove_gate_hooks(Json& settings, const Json& original) {
  const Json before = member(settings, "hooks");
  for (const auto& [event, groups] : before.items()) {
    Json& hooks = settings["hooks"];
    replace_gates(hooks[event], std::nullopt);
    const bool emptied = hooks[event].empty() && !groups.empty();
    if (emptied && member(member(original, "hooks"), event) != Json::array()) hooks.erase(event);
  }
  const bool emptied = member(settings, "hooks").empty() && !before.empty();
  if (emptied && member(original, "hooks") != Json::object()) settings.erase("hooks");
}

}  // namespace ccguard
