#include "guard/hook/client.hpp"

#include <algorithm>
#include <climits>

#include "guard/hook/client_settings.hpp"
#include "guard/host/files.hpp"
#include "guard/wire/event_format.hpp"
#include "guard/wire/report_format.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

std::optional<int> pid_in(Host& host, const char* variable) {
  const auto number = parse_number(host.env(variable).value_or(""));
  if (!number || *number < 1 || *number > INT_MAX) return std::nullopt;
  return static_cast<int>(*number);
}

Presence presence_of(Host& host, Asker asker) {
  const auto entrypoint = host.env("CLAUDE_CODE_ENTRYPOINT").value_or("");
  const auto attended = host.env("CLAUDE_CODE_SESSION_ATTENDED");
  // Before 2.1.326 the client does not say it to the mod.
  if (!attended && asker == Asker::mod) {
    if (host.env("CLAUDE_CODE_SESSION_KIND") == "bg") return Presence::detached;
    if (entrypoint.starts_with("sdk-")) return Presence::headless;
  }
  if (attended != "0") return Presence::attended;
  return entrypoint == "cli" ? Presence::detached : Presence::headless;
}

}  // namespace

std::optional<int> client_pid(Host& host) {
  return pid_in(host, "CLAUDE_PID");
}

const char* billing_variable(const VariableLookup& env) {
  // The mod sets the last, as it can see a helper that only the client's flags name.
  for (const char* key : {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CC_GUARD_KEY_HELPER"}) {
    if (env(key)) return key;
  }
  for (const char* provider :
       {"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY",
        "CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_ANTHROPIC_AWS", "CLAUDE_CODE_USE_GATEWAY",
        "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD"}) {
    const auto value = env(provider);
    if (value && parse_switch(*value).value_or(true)) return provider;
  }
  return nullptr;
}

bool may_have_key_helper(const Context& context) {
  constexpr std::string_view key = "apiKeyHelper";
  const auto found = client_settings_paths(context.host, context.paths);
  if (!found.problems.empty()) return true;
  bool named = false;
  for (const auto& path : found.paths) {
    const auto read = read_file(context.host, path);
    if (!read) return true;
    const auto text = read->value_or("");
    if (text.find(key) == std::string::npos) continue;
    const auto settings = parse_json(text);
    if (!settings) return true;
    if (settings->contains(key)) named = !string_of(member(*settings, key)).empty();
  }
  return named;
}

Event with_environment(Event event, Host& host) {
  event.presence = presence_of(host, event.asker);
  event.billed_elsewhere = billing_variable(variables_of(host)) != nullptr;
  const auto origin = host.env("CC_GUARD_PROMPT_ORIGIN");
  if (event.point == Point::typed_prompt && event.asker != Asker::mod && origin &&
      !is_personal_origin(*origin)) {
    event.point = Point::client_prompt;
    event.asks_bypass = false;
  }
  return event;
}

bool mod_runs_in(std::string_view session_id, Host& host) {
  // A client that one of its tools starts inherits the variables, and so do hooks after a crash of
  // the mod. Its server ends with it.
  if (host.env("CC_GUARD_MOD") != session_id) return false;
  const auto server = pid_in(host, "CC_GUARD_MOD_SERVER");
  return !server || host.is_alive(*server);
}

Event script_event(Host& host) {
  return {.point = Point::script,
          .billed_elsewhere = billing_variable(variables_of(host)) != nullptr,
          .session_id = identifier_in(host.env("CLAUDE_CODE_SESSION_ID").value_or("")),
          .initiator = Initiator::automation};
}

Event display_event(Host& host, std::string_view session_id) {
  Event event = script_event(host);
  if (!session_id.empty()) event.session_id = session_id;
  if (presence_of(host, Asker::hook) == Presence::attended) event.initiator = Initiator::person;
  return event;
}

}  // namespace ccguard
