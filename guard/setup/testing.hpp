#pragma once

#include "guard/hook/testing.hpp"
#include "guard/setup/installation.hpp"

namespace ccguard::testing {

/// A desk with a project, and a ccguard program to install.
struct Workshop : Desk {
  const std::string user_settings = "/home/.claude/settings.json";
  const std::string shared_settings = "/project/.claude/settings.json";
  const std::string local_settings = "/project/.claude/settings.local.json";
  const std::string mod_script = "/home/.claude/skills/ccguard/hooks/mod.js";
  std::string program;
  std::function<std::optional<std::errc>(Call, Fd)> fault;

  Workshop() {
    machine.folders.insert({"/home", "/project"});
    move_program("/bin/ccguard");
  }

  void move_program(const std::string& path) {
    machine.files.erase(std::exchange(program, path));
    machine.put(path, "");
    machine.files[path]->permissions = 0755;
  }

  /// The error, or nothing.
  std::string perform(const std::function<Result<Plan>(const Context&)>& make_plan) {
    MemoryHost host{machine, environment};
    const auto plan = Context::load(host).and_then(make_plan);
    host.before_call = fault;
    const auto done = plan.and_then([&](const Plan& made) { return carry_out(host, made); });
    return done ? "" : done.error();
  }
  std::string install(Scope scope = Scope::user) {
    return perform([&](const Context& context) { return plan_install(context, scope, program); });
  }
  std::string uninstall(Scope scope = Scope::user) {
    return perform([&](const Context& context) { return plan_uninstall(context, scope); });
  }

  Json json_at(const std::string& path) const { return Json::parse(machine.get(path).value()); }

  /// Applies a JSON merge patch, as the user or the client might edit.
  void edit(const std::string& path, std::string_view patch) {
    Json json = Json::parse(machine.get(path).value_or("{}"));
    json.merge_patch(Json::parse(patch));
    machine.put(path, to_text(json, 2));
  }
};

}  // namespace ccguard::testing
