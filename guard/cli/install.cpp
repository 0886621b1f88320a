// The commands that put the guard into Claude Code's settings, and take it out.
#include <algorithm>

#include "guard/cli/commands.hpp"
#include "guard/hook/client_settings.hpp"
#include "guard/hook/holds.hpp"
#include "guard/setup/installation.hpp"
#include "guard/setup/program.hpp"
#include "guard/setup/settings_edit.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr std::array install_options{
    Option{"project", "", "for this project alone, in .claude/settings.local.json"},
    Option{"scope", "SCOPE", "user (the default) or project"},
    Option{"dry-run", "", "show what would change, and write nothing"}};

Result<Scope> scope_of(const Invocation& call) {
  const auto named = call.options.find("scope");
  if (named == call.options.end()) return call.has("project") ? Scope::project : Scope::user;
  if (named->second == "project") return Scope::project;
  if (named->second != "user") {
    return failure("--scope is user or project, not \"{}\"", printable(named->second));
  }
  if (call.has("project")) return failure("--project contradicts --scope user");
  return Scope::user;
}

/// Only what changes is shown, since the rest of the settings may hold secrets.
void print_difference(const Invocation& call, const FileChange& change) {
  const auto json_in = [](const std::optional<std::string>& bytes) {
    return parse_json(bytes.value_or("")).value_or(Json::object());
  };
  for (const Json& step : Json::diff(json_in(change.before), json_in(change.after))) {
    call.print("  {} {}{}\n", string_of(step["op"]), printable(string_of(step["path"])),
               step.contains("value") ? " " + to_text(step["value"]) : "");
  }
}

Result<> perform(const Invocation& call, Scope scope, const Plan& plan) {
  const bool dry_run = call.has("dry-run");
  if (!dry_run) {
    if (auto done = carry_out(call.context.host, plan); !done) return done;
  }
  const auto settings = Site::of(call.context, scope).settings;
  for (const auto& change : plan.changes) {
    const auto* const intent = change.after ? "Would write" : "Would remove";
    const auto* const deed = change.after ? "Wrote" : "Removed";
    call.print("{} {}\n", dry_run ? intent : deed, change.path);
    if (dry_run && change.path == settings) print_difference(call, change);
  }
  for (const auto& note : plan.notes) call.print("{}\n", note);
  return {};
}

std::string_view effect_of(Mode mode) {
  if (mode == Mode::observe) return "only records what it would have stopped";
  if (mode == Mode::wait) return "holds all work until the reset";
  return "refuses prompts, ends the turn, and holds agents and `claude -p`";
}

void print_what_will_happen(const Invocation& call) {
  const Settings& settings = call.context.settings;
  call.print("\nThresholds (`ccguard config five_hour 80` changes one):\n");
  for (const Window window : all_windows) {
    if (const auto& threshold = settings.thresholds[window].value) {
      call.print("  {} of the {}\n", format_percent(*threshold), window_traits[window].title);
    }
  }
  call.print("At a threshold, mode {} {}.\n", mode_name(settings.mode.value),
             effect_of(settings.mode.value));
  call.print(
      "For overnight work, `ccguard config mode wait` lets all of it go on after the reset.\n");
  if (settings.off.value) call.print("The guard is off now; see `ccguard doctor`.\n");
  call.print("Sessions that are open load the mod when you restart them.\n");
}

Result<int> run_install(const Invocation& call) {
  const auto scope = scope_of(call);
  if (!scope) return call.wrong_use(scope.error());
  const auto plan =
      find_program(call.context.host, call.invoked_as).and_then([&](const std::string& program) {
        return plan_install(call.context, *scope, program);
      });
  if (!plan) return failure("{}; nothing was changed", plan.error());
  return perform(call, *scope, *plan).map([&] {
    if (plan->changes.empty()) call.print("ccguard is installed already.\n");
    print_what_will_happen(call);
    return exit_good;
  });
}

/// The client does not end a hook that has left its settings.
void release_unguarded_holds(const Invocation& call, Scope scope) {
  const Context& context = call.context;
  const auto here = Site::of(context, Scope::project).folder;
  const auto is_unguarded = [&](const Hold& hold) {
    Context theirs = context;
    theirs.paths.project_folder = hold.project;
    const Site site = Site::of(theirs, Scope::project);
    if (hold.session_id.empty() || (scope == Scope::project && site.folder != here)) return false;
    const auto paths = client_settings_paths(context.host, theirs.paths).paths;
    return std::ranges::none_of(
        readable_settings(context.host, paths),
        [](const SettingsFile& file) { return has_installed_guard(file.json); });
  };
  if (const auto released = release_holds(context, is_unguarded); released > 0) {
    call.print("Work that was held goes on ({} {}).\n", released, released == 1 ? "hold" : "holds");
  }
}

Result<int> run_uninstall(const Invocation& call) {
  const auto scope = scope_of(call);
  if (!scope) return call.wrong_use(scope.error());
  const auto plan = plan_uninstall(call.context, *scope);
  if (!plan) return failure("{}; nothing was changed", plan.error());
  return perform(call, *scope, *plan).map([&] {
    if (plan->changes.empty()) {
      call.print("ccguard is not installed in {}.\n", Site::of(call.context, *scope).settings);
    } else {
      if (!call.has("dry-run")) release_unguarded_holds(call, *scope);
      call.print("Your config, readings and backups stay in {}.\n", call.context.paths.folder());
    }
    return exit_good;
  });
}

}  // namespace

constexpr Command install_command{
    .name = "install",
    .summary =
        "Add the status line, the hooks and the mod to Claude Code.\n"
        "Your own status line and settings are kept. Run it again after moving the program.",
    .options = install_options,
    .example = "ccguard install --dry-run",
    .run = run_install};

constexpr Command uninstall_command{
    .name = "uninstall",
    .summary = "Take out what `install` added, and give back what was there.",
    .options = install_options,
    .example = "ccguard uninstall --project",
    .run = run_uninstall};

}  // namespace ccguard
