#include "property_tests/client/subscriber.hpp"

#include <fmt/format.h>
#include <net/if.h>

#include <cstdlib>
#include <memory>

#include "property_tests/client/messages.hpp"

namespace ccsim::client {
namespace {

void demand_isolation() {
  const std::unique_ptr<struct if_nameindex, void (*)(struct if_nameindex*)> interfaces{
      if_nameindex(), if_freenameindex};
  if (!interfaces) throw std::runtime_error{"cannot list the network interfaces"};
  for (const auto* each = interfaces.get(); each->if_name != nullptr; ++each) {
    if (std::string_view{each->if_name} == "lo") continue;
    throw std::runtime_error{fmt::format(
        "the client must not see the network interface {}; use `make test-client`", each->if_name)};
  }
}

std::string client_program(Version version) {
  const char* path =
      std::getenv(version == oldest_client ? "CCGUARD_TEST_OLDEST_CLIENT" : "CCGUARD_TEST_CLIENT");
  if (path == nullptr) throw std::runtime_error{"no client is named; use `make test-client`"};
  return path;
}

process::Variables variables_for(const ClientPlan& plan) {
  process::Variables variables{
      {"CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", fmt::to_string(plan.concurrency)}};
  const auto set = [&](const char* name, std::optional<Duration> timeout) {
    if (timeout) variables[name] = fmt::to_string(timeout->count());
  };
  set("CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS", plan.timeouts.stall);
  set("CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS", plan.timeouts.byte_idle);
  if (!plan.unstreamed_retry) variables["CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK"] = "1";
  return variables;
}

void edit_file(const std::filesystem::path& path, const JsonEdit& edit) {
  Json json = Json::parse(process::file_bytes(path));
  edit(json);
  process::put_file(path, ccguard::to_text(json));
}

}  // namespace

Subscriber::Subscriber(const Scenario& scenario, const std::string& api_url)
    : client_{client_program(scenario.client.version)},
      environment_{variables_for(scenario.client)} {
  demand_isolation();
  environment_.insert({{"HOME", home()},
                       {"TMPDIR", home()},
                       {"PATH", "/usr/bin:/bin"},
                       {"SHELL", "/bin/bash"},
                       {"LANG", "C.UTF-8"},
                       {"ANTHROPIC_BASE_URL", api_url},
                       {"CLAUDE_CODE_OAUTH_TOKEN", subscribers_token},
                       {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"}});

  // Each of the client's start-up dialogs has been answered before.
  std::filesystem::create_directory(project_);
  const Json history{{"hasCompletedOnboarding", true},
                     {"hasSeenAutoDefaultNotice", true},
                     {"hasSeenAutoDefaultNudge", true},
                     {"projects", {{project_.string(), {{"hasTrustDialogAccepted", true}}}}}};
  process::put_file(answers_, ccguard::to_text(history));
  const Json settings{
      {"permissions",
       {{"defaultMode", "default"}, {"allow", {"Bash", "Agent", "Workflow", "WebSearch"}}}},
      {"skipDangerousModePermissionPrompt", true}};
  process::put_file(settings_, ccguard::to_text(settings));

  if (scenario.client.own_hooks) add_own_hooks();
  if (scenario.guard.installed) set_up_guard(scenario);
}

void Subscriber::add_own_hooks() const {
  for (const char* event :
       {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStop", "Stop"}) {
    add_hook(event, "cat >>~/hooks.log; sleep 0.1");
  }
  edit_settings([](Json& settings) {
    settings["statusLine"] = {{"type", "command"}, {"command", "echo A line of my own"}};
  });
}

void Subscriber::set_up_guard(const Scenario& scenario) const {
  ccguard({"install"});
  const Json config = Json::parse(config_text(scenario.guard));
  for (const auto& [key, value] : config.items()) {
    ccguard({"config", key, value.is_string() ? value.get<std::string>() : value.dump()});
  }
  if (!scenario.client.mod && std::filesystem::remove_all(home() / ".claude/skills") == 0) {
    throw std::runtime_error{"found no mod to remove"};
  }
}

std::string Subscriber::ccguard(Arguments arguments) const {
  const auto outcome = try_ccguard(std::move(arguments));
  if (outcome.exit_code != 0) throw std::runtime_error{"ccguard failed: " + outcome.err};
  return outcome.out;
}

process::Outcome Subscriber::try_ccguard(Arguments arguments) const {
  return login_.run(std::move(arguments));
}

Json Subscriber::status() const {
  return Json::parse(try_ccguard({"status", "--json"}).out);
}

void Subscriber::edit_settings(const JsonEdit& edit) const {
  edit_file(settings_, edit);
}

void Subscriber::add_hook(const std::string& event, std::string_view command) const {
  const Json hook{{"type", "command"}, {"command", command}};
  edit_settings([&](Json& settings) {
    settings["hooks"][event].push_back(Json{{"hooks", Json::array({hook})}});
  });
}

void Subscriber::edit_answers(const JsonEdit& edit) const {
  edit_file(answers_, edit);
}

process::Launch Subscriber::claude(Arguments arguments, process::Variables variables) const {
  arguments.insert(arguments.begin(), client_);
  variables.insert(environment_.begin(), environment_.end());
  return {.argv = std::move(arguments), .environment = std::move(variables), .directory = project_};
}

}  // namespace ccsim::client
