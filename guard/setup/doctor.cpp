#include "guard/setup/doctor.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "guard/hook/client.hpp"
#include "guard/hook/store.hpp"
#include "guard/setup/doctor_install.hpp"
#include "guard/setup/doctor_settings.hpp"
#include "guard/setup/doctor_switches.hpp"
#include "guard/setup/settings_edit.hpp"
#include "guard/setup/site.hpp"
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
      {.check = "client_too_old",
       .problem =
           fmt::format("Claude Code {} is too old for {}. {}", printable(latest->client_version),
                       version < first_with_exec_hooks
                           ? "the hooks, which may then stop nothing, and for the mod"
                           : "the mod",
                       uncovered_without_mod),
       .remedy = fmt::format("Run `claude update` for {}.{}.{} or later, and start a session.",
                             first_with_mods[0], first_with_mods[1], first_with_mods[2]),
       .stops_mod = true});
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

/// What no file shows: a flag, a policy from a server, or a fault of the mod's own.
void examine_reports(Diagnosis& diagnosis, std::vector<Session> sessions) {
  // With no mod, `claude -p` tells of no response. Only its prompt is seen.
  std::erase_if(sessions,
                [](const Session& each) { return !each.had_response && !each.lacks_mod; });
  // One session whose prompt no hook saw may just be older than the install.
  const bool two_were_silent =
      sessions.size() > 1 && !sessions[0].reports_responses && !sessions[1].reports_responses;
  if (!two_were_silent && (sessions.empty() || !sessions[0].lacks_mod)) return;
  if (std::ranges::any_of(diagnosis.findings, &Finding::stops_mod)) return;
  diagnosis.findings.push_back(
      {"mod_silent",
       fmt::format("The latest session ran with no sign of the mod. {}", uncovered_without_mod),
       "Restart a session that is older than the install, and send a prompt. If this stays, look "
       "for --setting-sources or --settings among the client's flags, and ask whether your "
       "organisation allows mods."});
}

/// Gives the stored sessions, the latest first.
std::vector<Session> examine_state(Diagnosis& diagnosis, const Context& context) {
  const auto state = check_writable(context).and_then([&] { return read_state_bytes(context); });
  if (!state) {
    diagnosis.findings.push_back(
        {"state_unwritable", fmt::format("No reading can be stored: {}.", state.error()),
         fmt::format("Make {} a folder that you can write, on a disk with room.",
                     context.paths.folder())});
    return {};
  }
  return StateFile{*state}.sessions();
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

void examine_billing(Diagnosis& diagnosis, const VariableLookup& env, const Session& latest) {
  // A key can be declined, and a gateway has limits of its own. A cloud provider never has any.
  const auto is_disproved = [&](std::string_view name) {
    return latest.had_limits && (name == "ANTHROPIC_API_KEY" || name == "ANTHROPIC_AUTH_TOKEN" ||
                                 name == "CLAUDE_CODE_USE_GATEWAY");
  };
  const char* variable = billing_variable(
      [&](const char* name) { return is_disproved(name) ? std::nullopt : env(name); });
  if (variable == nullptr) return;
  diagnosis.findings.push_back(
      {"billed_elsewhere",
       fmt::format("{} is set, so the gate takes a new session for one that no subscription pays "
                   "for, and passes. That is only a guess until the session's first response: one "
                   "that reports limits is guarded.",
                   variable),
       "If you mean to use your subscription, unset it, in the shell and in the settings' "
       "\"env\"."});
}

/// Whether a session here would run the guard. Gives the settings that it would have.
Json examine_wiring(Diagnosis& diagnosis, const Context& context) {
  const auto files = examine_settings(diagnosis, context);
  examine_switches(diagnosis, context, files);
  examine_install(diagnosis, context, files);
  return combined(files);
}

}  // namespace

Diagnosis diagnose(const Context& context) {
  Diagnosis diagnosis;
  const Json settings = examine_wiring(diagnosis, context);
  const auto env = session_variables(context.host, settings);
  examine_config(diagnosis, Context::load(context.host, env).value_or(context));

  const auto sessions = examine_state(diagnosis, context);
  const auto responded = std::ranges::find_if(sessions, &Session::had_response);
  const Session latest = responded == sessions.end() ? Session{} : *responded;
  examine_billing(diagnosis, env, latest);
  examine_client(diagnosis, sessions);
  examine_limits(diagnosis, sessions);
  examine_reports(diagnosis, sessions);
  if (const auto warning = wait_ceiling_warning(settings)) diagnosis.notes.push_back(*warning);
  return diagnosis;
}

std::optional<std::string> why_unguarded(const Context& context) {
  Diagnosis diagnosis;
  examine_wiring(diagnosis, context);
  const auto cause = std::ranges::find_if(diagnosis.findings, &Finding::stops_gate);
  if (cause == diagnosis.findings.end()) return std::nullopt;
  return fmt::format("{} {}", cause->problem, cause->remedy);
}

}  // namespace ccguard
