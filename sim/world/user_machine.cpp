#include "sim/world/user_machine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/world/guard_plan_format.hpp"
#include "sim/world/payloads.hpp"

namespace ccsim {
namespace {

constexpr int init_pid = 1;
/// Far from those that the machine hands out.
constexpr int first_client_pid = 2'000'000'000;

/// The least by which `uninstall` knows that the guard is installed.
constexpr std::string_view installed_settings = R"({"hooks": {"UserPromptSubmit": [{"hooks": [
    {"type": "command", "command": "/bin/ccguard", "args": ["gate"]}]}]}})";

/// A linked work tree, for which the client reads the local settings of the main one.
void put_key_helper_project(ccguard::MemoryMachine& memory) {
  memory.put(fmt::format("{}/.git", key_helper_project), "gitdir: /repo/.git/worktrees/keyed\n");
  memory.put("/repo/.git/worktrees/keyed/commondir", "/repo/.git\n");
  memory.put("/repo/.claude/settings.local.json", R"({"apiKeyHelper": "print-key"})");
}

}  // namespace

UserMachine::UserMachine(const GuardPlan& plan) {
  memory.put(paths.config(), config_text(plan));
  memory.put(paths.client_folder + "/settings.json", std::string{installed_settings});
  put_key_helper_project(memory);
  if (plan.project != decltype(plan.project){} ||
      plan.project_budgets != decltype(plan.project){}) {
    for (const std::string_view project : {std::string_view{"."}, key_helper_project}) {
      memory.put(fmt::format("{}/.claude/ccguard.json", project), project_config_text(plan));
    }
  }
  memory.output_of = [](const ccguard::Detached& program) { return own_line_for(program.input); };
}

void UserMachine::advance(Instant now) {
  memory.clock = now;
  daemons_.run();
}

void UserMachine::adopt(ccguard::MemoryHost& host) {
  host.on_sleep = [this](Duration) { daemons_.run(); };
}

int UserMachine::client_pid(int process, bool is_init) {
  const int pid = is_init ? init_pid : first_client_pid + process;
  memory.living.insert(pid);
  return pid;
}

bool UserMachine::has_told(int pid) {
  const auto written = memory.errors_of.extract(pid);
  if (written && says_why(written.mapped())) told_.insert(pid);
  return told_.contains(pid);
}

Notices UserMachine::notices() {
  for (const ccguard::Detached& program : std::exchange(memory.spawned, {})) {
    const auto& variables = program.extra_environment;
    notices_.begun += std::ranges::count(variables, "CCGUARD_EVENT=begin");
    notices_.ended += std::ranges::count(variables, "CCGUARD_EVENT=end");
  }
  return notices_;
}

std::string own_line_for(std::string_view payload) {
  // The payload opens with its session's id.
  return fmt::format("mine: {}\n", payload.substr(0, payload.find(',')));
}

}  // namespace ccsim
