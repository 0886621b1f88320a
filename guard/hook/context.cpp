#include "guard/hook/context.hpp"

#include "guard/host/files.hpp"
#include "guard/wire/settings_format.hpp"

namespace ccguard {
namespace {

/// False if the file is there but cannot be read.
bool apply_file(Context& context, const std::string& path, Origin origin) {
  const auto text = read_file(context.host, path, max_config_bytes);
  if (!text) {
    context.problems.push_back(text.error());
    return false;
  }
  if (!*text) {
    const auto target = context.host.read_link(path);
    if (!target) return true;
    context.problems.push_back(
        fmt::format("cannot read {}: it links to {}, which is not there", path, *target));
    return false;
  }
  for (const auto& problem : apply_config(context.settings, **text, origin)) {
    context.problems.push_back(fmt::format("{}: {}", path, problem));
  }
  return true;
}

void apply_environment(Context& context, const VariableLookup& env) {
  const auto apply = [&](const char* variable, auto set) {
    const auto text = variable == nullptr ? std::nullopt : env(variable);
    if (!text) return;
    if (const Result<> applied = set(*text); !applied) {
      context.problems.push_back(fmt::format("{}: {}", variable, applied.error()));
    }
  };
  for (const auto& spec : setting_specs()) {
    apply(spec.variable, [&](std::string_view text) {
      return spec.set(context.settings, text, Origin::environment);
    });
  }
  apply(batch_variable, [&](std::string_view text) {
    return parse_batch(text).map([&](const BatchBudget& batch) { context.settings.batch = batch; });
  });
  apply("CC_GUARD_OFF", [&](std::string_view text) {
    return parse_switch(text).map([&](bool off) {
      if (off && !context.settings.off.value) context.settings.off = {true, Origin::environment};
    });
  });
}

}  // namespace

VariableLookup variables_of(Host& host) {
  return [&host](const char* name) { return host.env(name); };
}

Result<Paths> Paths::of(Host& host) {
  auto project = host.env("CLAUDE_PROJECT_DIR").value_or(".");
  if (auto folder = host.env("CLAUDE_CONFIG_DIR")) return Paths{*folder, project};
  if (auto home = host.env("HOME")) return Paths{*home + "/.claude", project};
  return failure("neither HOME nor CLAUDE_CONFIG_DIR is set");
}

Result<Context> Context::load(Host& host) {
  return load(host, variables_of(host));
}

Result<Context> Context::load(Host& host, const VariableLookup& env) {
  auto paths = Paths::of(host);
  if (!paths) return error_of(paths);
  Context context{host, std::move(*paths)};

  const auto off_switch = read_file(host, context.paths.off_switch());
  if (!off_switch) context.problems.push_back(off_switch.error());
  const bool switched_on = off_switch && !*off_switch;
  // What cannot be read may say "off", or hold a higher threshold. A project's file may not.
  if (!apply_file(context, context.paths.config(), Origin::user) || !switched_on) {
    context.settings.off = {true, Origin::user};
  }
  apply_file(context, context.paths.project_config(), Origin::project);
  apply_environment(context, env);
  return context;
}

}  // namespace ccguard
