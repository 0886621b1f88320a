#include "guard/setup/doctor.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "guard/hook/store.hpp"
#include "guard/host/files.hpp"
#include "guard/setup/doctor_install.hpp"
#include "guard/setup/doctor_settings.hpp"
#include "guard/setup/settings_edit.hpp"
#include "guard/setup/site.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

using Version = std::array<int, 3>;

constexpr Version first_with_exec_hooks{2, 1, 139};
constexpr Version first_with_mods{2, 1, 287};

/// Few enough to notice a change of plan, and enough that one session on an API key is no alarm.
constexpr std::size_t sessions_to_judge_by = 5;

std::optional<Version> parse_version(std::string_view text) {
  Version version{};
  const char* at = text.data();
  const char* const end = at + text.size();
  for (int& part : version) {
    const auto [next, error] = std::from_chars(at, end, part);
    if (error != std::errc{}) return std::nullopt;
    at = next == end ? end : next + 1;
  }
  return version;
}

void examine_client(Diagnosis& diagnosis, std::span<const Session> sessions) {
  const auto latest = std::ranges::find_if(
      sessions, [](const Session& each) { return parse_version(each.client_version).has_value(); });
  if (latest == sessions.end()) {
    diagnosis.notes.emplace_back(
        "No status line has run yet, so the client's version is unchecked.");
    return;
  }
  const Version version = *parse_version(latest->client_version);
  if (version >= first_with_mods) return;
  diagnosis.findings.push_back(
      {"client_too_old",
       fmt::format("Claude Code {} is too old for {}. {}", printable(latest->client_version),
                   version < first_with_exec_hooks
                       ? "the hooks, so nothing is stopped or held, and for the mod"
                       : "the mod",
                   uncovered_without_mod),
       fmt::format("Run `claude update` for {}.{}.{} or later, and start a session.",
                   first_with_mods[0], first_with_mods[1], first_with_mods[2])});
}

void examine_limits(Diagnosis& diagnosis, std::vector<Session> sessions) {
  std::erase_if(sessions, [](const Session& each) { return !each.had_response; });
  sessions.resize(std::min(sessions.size(), sessions_to_judge_by));
  if (sessions.empty() || std::ranges::any_of(sessions, &Session::had_limits)) return;
  diagnosis.findings.push_back(
      {"no_limits",
       "The latest sessions had responses and never any usage limits, so the gate passes.",
       "Use /login with a subscription that reports limits, such as Pro or Max."});
}

/// Writes the state back as it is: only a write shows that one can.
Result<StateFile> rewrite_state(const Context& context) {
  const auto lock = lock_file(context.host, context.paths.lock());
  if (!lock) return error_of(lock);
  const auto found = read_file(context.host, context.paths.state());
  if (!found) return error_of(found);
  const std::string bytes = found->value_or("");
  return replace_file(context.host, context.paths.state(), bytes).map([&] {
    return StateFile{bytes};
  });
}

void examine_state(Diagnosis& diagnosis, const Context& context) {
  const auto state = rewrite_state(context);
  if (!state) {
    diagnosis.findings.push_back(
        {"state_unwritable", fmt::format("No reading can be stored: {}.", state.error()),
         fmt::format("Make {} a folder that you can write, on a disk with room.",
                     context.paths.folder())});
    return;
  }
  const auto sessions = state->sessions();
  examine_client(diagnosis, sessions);
  examine_limits(diagnosis, sessions);
}

void examine_config(Diagnosis& diagnosis, const Context& context) {
  for (const auto& problem : context.problems) {
    diagnosis.findings.push_back({"bad_setting", fmt::format("A setting is skipped: {}.", problem),
                                  "Correct or remove it. `ccguard config` lists the settings."});
  }
  const auto& [off, off_origin] = context.settings.off;
  if (off) {
    diagnosis.findings.push_back(
        {"guard_off", "The guard is off.",
         off_origin == Origin::environment ? "Unset CC_GUARD_OFF." : "Run `ccguard on`."});
  }
  if (const auto& [mode, origin] = context.settings.mode; mode == Mode::observe) {
    diagnosis.findings.push_back(
        {"observing", "The mode is observe, so nothing is stopped or held.",
         origin == Origin::environment ? "Unset CC_GUARD_MODE."
                                       : "Run `ccguard config mode stop`."});
  }
}

void examine_billing(Diagnosis& diagnosis, const VariableLookup& env) {
  const char* variable = billing_variable(env);
  if (variable == nullptr) return;
  diagnosis.findings.push_back(
      {"billed_elsewhere",
       fmt::format("{} is set, so sessions are not billed to a subscription and the gate passes.",
                   variable),
       "If you mean to use your subscription, unset it, in the shell and in the settings' "
       "\"env\"."});
}

/// A hook's variables: the client sets those of its settings over those of the shell.
VariableLookup hook_variables(Host& host, const Json& settings) {
  return [&](const char* name) -> std::optional<std::string> {
    const Json& value = member(member(settings, "env"), name);
    if (value.is_null()) return host.env(name);
    auto text = setting_text(value);
    if (text.empty()) return std::nullopt;
    return text;
  };
}

}  // namespace

Diagnosis diagnose(const Context& context) {
  Diagnosis diagnosis;
  const auto files = examine_settings(diagnosis, context);
  examine_install(diagnosis, context, files);

  const Json settings = combined(files);
  const auto env = hook_variables(context.host, settings);
  examine_config(diagnosis, Context::load(context.host, env).value_or(context));
  examine_billing(diagnosis, env);
  examine_state(diagnosis, context);
  if (const auto warning = wait_ceiling_warning(settings)) diagnosis.notes.push_back(*warning);
  return diagnosis;
}

}  // namespace ccguard
