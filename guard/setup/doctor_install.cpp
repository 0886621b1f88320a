#include "guard/setup/doctor_install.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "guard/setup/doctor_settings.hpp"
#include "guard/setup/hook_entries.hpp"
#include "guard/setup/mod_folder.hpp"
#include "guard/setup/program.hpp"
#include "guard/setup/settings_edit.hpp"
#include "guard/setup/site.hpp"
#include "guard/setup/status_line_entry.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr std::string_view local_settings_name = "/.claude/settings.local.json";

/// The folder whose local settings these are: the project, or the root of its repository.
std::optional<std::string> folder_of_local(const SettingsFile& file) {
  if (!file.path.ends_with(local_settings_name)) return std::nullopt;
  return file.path.substr(0, file.path.size() - local_settings_name.size());
}

/// The project install that overrides or rewrites that file.
std::string project_install_over(const Context& context, const SettingsFile& file) {
  const auto folder = folder_of_local(file);
  const bool is_here = !folder || file.path == Site::of(context, Scope::project).settings;
  return "`ccguard install --project`" + (is_here ? "" : " in " + *folder);
}

/// Mends our entries in one of the files that a session goes by.
std::string remedy_for(const Context& context, const SettingsFile& file) {
  if (is_managed(file)) return std::string{ask_administrator};
  if (file.path == Site::of(context, Scope::user).settings) return "Run `ccguard install`.";
  return fmt::format("{} {}.",
                     folder_of_local(file) ? "Run" : "Take ccguard out of that file, and run",
                     project_install_over(context, file));
}

/// The programs of the gate's hooks that can keep work back.
std::vector<std::string> gate_programs(const Json& settings) {
  std::vector<std::string> programs;
  for (const auto& event : gated_events) {
    if (!event.can_hold) continue;
    for (const auto& gate : gate_hooks(settings, event.name)) programs.push_back(gate.program);
  }
  return programs;
}

bool may_run(Host& host, const std::string& program) {
  const bool shell_expands_it = program.find_first_of("$~") == 0;
  return shell_expands_it || find_program(host, program);
}

/// The ccguard programs that the settings run, the sensor's first.
std::vector<std::string> programs_in(const Json& settings) {
  std::vector<std::string> programs;
  const auto add = [&](const std::string& program) {
    if (std::ranges::count(programs, program) == 0) programs.push_back(program);
  };
  if (const auto sensor = sensor_program(member(settings, "statusLine"))) add(*sensor);
  for (const auto& event : gated_events) {
    for (const auto& gate : gate_hooks(settings, event.name)) add(gate.program);
  }
  return programs;
}

void examine_entries(Diagnosis& diagnosis, const Context& context, const SettingsFile& file,
                     bool gate_runs) {
  for (const auto& program : programs_in(file.json)) {
    if (may_run(context.host, program)) continue;
    diagnosis.findings.push_back(
        {.check = "program_missing",
         .problem = fmt::format("{} runs {}, which is not there or cannot be run.", file.path,
                                printable(program)),
         .remedy = remedy_for(context, file),
         .stops_gate = !gate_runs,
         .stops_mod = true});
  }
  std::set<std::string_view> hasty;
  for (const auto& event : gated_events) {
    for (const auto& gate : gate_hooks(file.json, event.name)) {
      if (event.can_hold && gate.timeout < in_seconds(std::chrono::weeks{1})) {
        hasty.insert(event.name);
      }
    }
  }
  if (hasty.empty()) return;
  diagnosis.findings.push_back(
      {"short_timeout",
       fmt::format("In {} the gate's timeout on {} is under a week, so a hold can end early.",
                   file.path, fmt::join(hasty, ", ")),
       fmt::format("{} If you wrote the command yourself, give it \"timeout\": {}.",
                   remedy_for(context, file), hold_timeout)});
}

/// The file whose status line hides the sensor of a weaker one.
const SettingsFile* replacing_status_line(std::span<const SettingsFile> files) {
  const SettingsFile* replacing = nullptr;
  bool has_sensor = false;
  for (const auto& file : files) {
    if (!file.json.contains("statusLine")) continue;
    const bool is_sensor = sensor_program(file.json["statusLine"]).has_value();
    replacing = has_sensor && !is_sensor ? &file : nullptr;
    has_sensor |= is_sensor;
  }
  return replacing;
}

/// A project's install holds a copy of the user's status line, which may have changed since.
void examine_inherited_line(Diagnosis& diagnosis, const Context& context,
                            const SettingsFile& file) {
  const Site project = Site::of(context, Scope::project);
  const Json& line = member(file.json, "statusLine");
  const auto program = sensor_program(line);
  if (file.path != project.settings || !program) return;
  const Json weaker = combined(readable_settings(context.host, project.weaker_settings));
  if (with_guard(file.json, weaker, *program)["statusLine"]["command"] == line["command"]) return;
  diagnosis.notes.emplace_back(
      "This project does not show your present status line; `ccguard install --project` mends "
      "that.");
}

std::vector<std::string> missing_parts(const Json& settings, bool status_line_is_replaced) {
  std::vector<std::string> parts;
  const Json& line = member(settings, "statusLine");
  if (!sensor_program(line)) {
    if (!status_line_is_replaced) parts.emplace_back("the status line");
  } else if (!member(line, "refreshInterval").is_number()) {
    parts.emplace_back("the status line's refreshInterval");
  }
  if (!has_gate(settings)) {
    parts.emplace_back("the gate's hooks");
  } else {
    for (const auto& event : gated_events) {
      if (gate_hooks(settings, event.name).empty()) {
        parts.push_back(fmt::format("the {} hook", event.name));
      }
    }
  }
  if (ceiling_of(settings).is_null()) parts.push_back(fmt::format("env.{}", wait_ceiling));
  return parts;
}

void examine_mod(Diagnosis& diagnosis, const Context& context, const SettingsFile& file) {
  const bool is_users = is_managed(file) || file.path == Site::of(context, Scope::user).settings;
  Site site = Site::of(context, is_users ? Scope::user : Scope::project);
  if (const auto owner = folder_of_local(file)) site.folder = *owner + "/.claude";
  const auto folder = site.mod_folder();
  Plan plan;
  const auto planned = plan_mod(plan, context.host, folder, programs_in(file.json).front());
  if (planned && plan.changes.empty()) return;
  const bool outdated = planned && plan.changes.front().before;
  diagnosis.findings.push_back(
      {.check = outdated ? "mod_outdated" : "mod_missing",
       .problem =
           outdated ? fmt::format("The mod in {} is not of this release, or runs another ccguard.",
                                  folder)
                    : fmt::format("The mod is missing from {}. {}", folder, uncovered_without_mod),
       .remedy = planned ? remedy_for(context, file) : planned.error() + '.',
       .stops_mod = true});
}

}  // namespace

bool has_gate(const Json& settings) {
  return !gate_programs(settings).empty();
}

void examine_install(Diagnosis& diagnosis, const Context& context,
                     std::span<const SettingsFile> files) {
  std::vector<const SettingsFile*> guarded;
  for (const auto& file : files) {
    if (has_guard(file.json)) guarded.push_back(&file);
  }
  if (guarded.empty()) {
    diagnosis.findings.push_back({.check = "not_installed",
                                  .problem = "ccguard is not installed for this folder.",
                                  .remedy = "Run `ccguard install`.",
                                  .stops_gate = true,
                                  .stops_mod = true});
    return;
  }
  const SettingsFile* replacing = replacing_status_line(files);
  if (replacing != nullptr) {
    diagnosis.findings.push_back(
        {"status_line_replaced",
         fmt::format("The status line in {} replaces ours, so it brings no readings here.",
                     replacing->path),
         is_managed(*replacing) ? std::string{ask_administrator}
                                : fmt::format("Run {}, which shows both.",
                                              project_install_over(context, *replacing))});
  }
  const Json settings = combined(files);
  if (const auto parts = missing_parts(settings, replacing != nullptr); !parts.empty()) {
    diagnosis.findings.push_back(
        {.check = "partly_installed",
         .problem = fmt::format("The install lacks {}.", fmt::join(parts, ", ")),
         .remedy = remedy_for(context, *guarded.back()),
         .stops_gate = !has_gate(settings)});
  }
  const bool gate_runs = std::ranges::any_of(
      gate_programs(settings), [&](const auto& program) { return may_run(context.host, program); });
  for (const SettingsFile* file : guarded) {
    examine_entries(diagnosis, context, *file, gate_runs);
    examine_inherited_line(diagnosis, context, *file);
  }
  // Of two mods the client loads only the user's.
  examine_mod(diagnosis, context, *guarded.front());
}

}  // namespace ccguard
