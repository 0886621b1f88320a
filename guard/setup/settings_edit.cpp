#include "guard/setup/settings_edit.hpp"

#include <algorithm>

#include "guard/setup/hook_entries.hpp"
#include "guard/setup/status_line_entry.hpp"

namespace ccguard {

const Json& ceiling_of(const Json& settings) {
  return member(member(settings, "env"), wait_ceiling);
}

Json with_guard(Json settings, const Json& weaker, const std::string& program) {
  settings["statusLine"] = with_sensor(member(settings, "statusLine"),
                                       without_sensor(member(weaker, "statusLine")), program);
  add_gate_hooks(settings, program);
  if (ceiling_of(settings).is_null() && !wait_ceiling_warning(weaker)) {
    settings["env"][wait_ceiling] = "0";
  }
  return settings;
}

Json without_guard(Json settings, const Json& original) {
  if (Json own = without_sensor(member(settings, "statusLine")); own.is_null()) {
    settings.erase("statusLine");
  } else {
    settings["statusLine"] = std::move(own);
  }
  remove_gate_hooks(settings, original);
  if (ceiling_of(settings) == "0" && ceiling_of(original) != "0") {
    settings["env"].erase(wait_ceiling);
    if (settings["env"].empty() && !original.contains("env")) settings.erase("env");
  }
  return settings;
}

bool has_guard(const Json& settings) {
  return sensor_program(member(settings, "statusLine")) ||
         std::ranges::any_of(gated_events, [&](const GatedEvent& event) {
           return !gate_hooks(settings, event.name).empty();
         });
}

bool has_installed_guard(const Json& settings) {
  const auto program = sensor_program(member(settings, "statusLine"));
  if (!program) return false;
  Json installed = settings;
  add_gate_hooks(installed, *program);
  // An earlier release wired all but this one.
  if (gate_hooks(settings, "SubagentStart").empty()) {
    return std::ranges::all_of(Json::diff(settings, installed), [](const Json& step) {
      return string_of(step["path"]).starts_with("/hooks/SubagentStart");
    });
  }
  return installed == settings;
}

std::optional<std::string> wait_ceiling_warning(const Json& settings) {
  const Json& ceiling = ceiling_of(settings);
  if (ceiling.is_null() || ceiling == "0" || ceiling == 0) return std::nullopt;
  return fmt::format(
      "Your settings have {} = {}, so `claude -p` drops agents that are held longer.", wait_ceiling,
      to_text(ceiling));
}

}  // namespace ccguard
