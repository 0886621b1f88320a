#include "guard/setup/doctor_switches.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>

#include "guard/setup/doctor_install.hpp"
#include "guard/setup/doctor_settings.hpp"
#include "guard/setup/site.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

/// What a switch turns off. Each takes in those before it.
enum class Reach : std::uint8_t { mod, unmanaged_hooks, all_hooks };

using Files = std::span<const SettingsFile>;

struct Setter {
  const SettingsFile* file;
  const Json* value;
};

/// The files whose value at `pointer` counts, strongest first. Lists add up, and any other value
/// replaces those of weaker files.
std::vector<Setter> setters_of(Files files, const char* pointer) {
  const Json::json_pointer place{pointer};
  std::vector<Setter> setters;
  for (const auto& file : files) {
    if (!file.json.contains(place)) continue;
    const Json& value = file.json[place];
    if (!value.is_array() || (!setters.empty() && !setters.front().value->is_array())) {
      setters.clear();
    }
    setters.insert(setters.begin(), {&file, &value});
  }
  return setters;
}

/// The strongest file that has a value in force at `pointer` which `matches`, if any.
const SettingsFile* file_setting(Files files, const char* pointer, bool (*matches)(const Json&)) {
  for (const auto& [file, value] : setters_of(files, pointer)) {
    if (matches(*value)) return file;
  }
  return nullptr;
}

bool is_true(const Json& value) {
  return value == true;
}

bool is_list(const Json& value) {
  return value.is_array();
}

bool lists_skills_folder(const Json& sources) {
  return sources.is_array() && std::ranges::any_of(sources, [](const Json& each) {
           return member(each, "source") == "skills-dir";
         });
}

bool locks(const Json& kinds, std::string_view kind) {
  return kinds == true || (kinds.is_array() && std::ranges::any_of(kinds, [&](const Json& each) {
                             return string_of(each) == kind;
                           }));
}

bool locks_hooks(const Json& kinds) {
  return locks(kinds, "hooks");
}

bool locks_another_kind(const Json& kinds) {
  return locks(kinds, "skills") || locks(kinds, "agents") || locks(kinds, "mcp");
}

/// As the client reads a variable: any other word, or number, is "off".
bool is_switched_on(std::string_view value) {
  const std::string word{trimmed(value)};
  return std::ranges::any_of(std::array{"1", "true", "yes", "on"},
                             [&](const char* each) { return strcasecmp(word.c_str(), each) == 0; });
}

class Switchboard {
 public:
  Switchboard(Diagnosis& diagnosis, Files files) : diagnosis_{diagnosis}, files_{files} {
    std::ranges::copy_if(files, std::back_inserter(managed_), is_managed);
  }

  void examine_own_settings() {
    if (const auto* file = file_setting(files_, "/disableAllHooks", is_true)) {
      blame(file, "sets disableAllHooks",
            is_managed(*file) ? Reach::all_hooks : Reach::unmanaged_hooks);
    }
    blame(file_setting(files_, "/enabledPlugins/ccguard@skills-dir",
                       [](const Json& value) { return value == false; }),
          "sets \"ccguard@skills-dir\" to false in enabledPlugins", Reach::mod);
  }

  /// These count in managed settings alone.
  void examine_policy() {
    blame(file_setting(managed_, "/allowManagedHooksOnly", is_true), "sets allowManagedHooksOnly",
          Reach::unmanaged_hooks);

    constexpr const char* plugin_only = "/strictPluginOnlyCustomization";
    const auto* hooks_lock = file_setting(managed_, plugin_only, locks_hooks);
    blame(hooks_lock != nullptr ? hooks_lock
                                : file_setting(managed_, plugin_only, locks_another_kind),
          "sets strictPluginOnlyCustomization",
          hooks_lock != nullptr ? Reach::unmanaged_hooks : Reach::mod);

    if (file_setting(managed_, "/strictKnownMarketplaces", lists_skills_folder) == nullptr) {
      blame(file_setting(managed_, "/strictKnownMarketplaces", is_list),
            R"(sets strictKnownMarketplaces without {"source": "skills-dir"})", Reach::mod);
    }
    blame(file_setting(managed_, "/blockedMarketplaces", lists_skills_folder),
          R"(has {"source": "skills-dir"} in blockedMarketplaces)", Reach::mod);
    // It is an option of a built-in plugin. As a setting of its own it does nothing.
    blame(file_setting(managed_,
                       "/pluginConfigs/cc-plugin-sec-default@builtin/options/allowManagedModsOnly",
                       is_true),
          "sets allowManagedModsOnly", Reach::mod);
  }

  /// Those behind `--safe-mode` and `--bare`. A project's settings cannot set or unset them.
  void examine_variables(const Context& context) {
    const auto user_settings = Site::of(context, Scope::user).settings;
    std::vector<SettingsFile> trusted;
    std::ranges::copy_if(files_, std::back_inserter(trusted), [&](const SettingsFile& file) {
      return file.path == user_settings || is_managed(file);
    });
    const auto env = session_variables(context.host, combined(trusted));
    const auto examine = [&](const char* name, Reach reach) {
      if (!is_switched_on(env(name).value_or(""))) return;
      const auto setters = setters_of(trusted, fmt::format("/env/{}", name).c_str());
      if (setters.empty()) {
        report(fmt::format("{} is set", name), reach, fmt::format("Unset {}.", name));
      } else {
        blame(setters.front().file, fmt::format("sets env.{}", name), reach);
      }
    };
    examine("CLAUDE_CODE_SAFE_MODE", Reach::unmanaged_hooks);
    examine("CLAUDE_CODE_SIMPLE", Reach::all_hooks);
  }

 private:
  void blame(const SettingsFile* file, std::string_view deed, Reach reach) {
    if (file == nullptr) return;
    report(fmt::format("{} {}", file->path, deed), reach,
           std::string{is_managed(*file) ? ask_administrator : "Remove that setting."});
  }

  void report(std::string_view cause, Reach reach, std::string remedy) {
    const bool gate_is_managed = has_gate(combined(managed_));
    const bool stops_gate =
        reach == Reach::all_hooks || (reach == Reach::unmanaged_hooks && !gate_is_managed);
    diagnosis_.findings.push_back(
        {.check = stops_gate ? "hooks_disabled" : "mod_disabled",
         .problem = stops_gate ? fmt::format("{}, which turns off the gate and the mod.", cause)
                               : fmt::format("{}, which turns off the mod. {}", cause,
                                             uncovered_without_mod),
         .remedy = std::move(remedy),
         .stops_gate = stops_gate,
         .stops_mod = true});
  }

  Diagnosis& diagnosis_;
  Files files_;
  std::vector<SettingsFile> managed_;
};

}  // namespace

void examine_switches(Diagnosis& diagnosis, const Context& context, Files files) {
  Switchboard switchboard{diagnosis, files};
  switchboard.examine_own_settings();
  switchboard.examine_policy();
  switchboard.examine_variables(context);
}

}  // namespace ccguard
