#include "guard/cli/commands.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

std::string place_of(const SettingSpec& spec, Origin origin, const Paths& paths) {
  if (origin == Origin::built_in) return std::string{origin_name(origin)};
  const auto file = origin == Origin::user ? paths.config() : paths.project_config();
  return fmt::format("{}: {}", origin_name(origin),
                     origin == Origin::environment ? spec.variable : file);
}

int show_settings(const Invocation& call, const Context& context,
                  std::span<const SettingSpec> specs) {
  Json json = Json::object();
  for (const auto& spec : specs) {
    const auto [value, origin] = spec.get(context.settings);
    json[spec.key] = {{"value", value}, {"origin", origin_name(origin)}};
    if (call.has("json")) continue;
    if (specs.size() == 1) {
      call.print_exact(setting_text(value));
    } else {
      call.print("{:<16} {:<8} {}\n{:<16} {}\n", spec.key, printable(setting_text(value)),
                 place_of(spec, origin, context.paths), "", spec.meaning);
    }
  }
  if (call.has("json")) call.print_json(json);
  for (const auto& problem : context.problems) complain(context.host, "skipped: " + problem);
  return exit_good;
}

/// A config past the limit could not be read again, which would turn the guard off.
Result<std::string> edit_within_limit(std::string_view text, const SettingSpec& spec,
                                      std::string_view value) {
  auto edited = edit_config(text, spec, value);
  if (edited && edited->size() > max_config_bytes) {
    return failure("with that value the config would be over {} KiB", max_config_bytes / 1024);
  }
  return edited;
}

Result<int> change_setting(const Invocation& call, const SettingSpec& spec,
                           std::string_view value) {
  if (const auto valid = edit_within_limit("", spec, value); !valid) {
    return call.wrong_use(fmt::format("{}: {}", spec.key, valid.error()));
  }
  Host& host = call.context.host;
  const Paths& paths = call.context.paths;
  // It goes on without the lock in the end, as a suspended sensor must not bar this way out.
  const auto lock = try_lock_file(host, paths.lock(), 1s);
  if (!lock) return error_of(lock);
  const auto text = read_file(host, paths.config(), max_config_bytes);
  if (!text) return error_of(text);
  const auto edited = edit_within_limit(text->value_or(""), spec, value);
  if (!edited) return failure("{}: {}; it is left as it was", paths.config(), edited.error());

  return save_user_file(host, paths.config(), *edited)
      .and_then([&] { return Context::load(host); })
      .map([&](const Context& changed) {
        if (call.has("json")) return show_settings(call, changed, {&spec, 1});
        const auto [in_force, origin] = spec.get(changed.settings);
        call.print("{}{} is {} ({}).\n", origin > Origin::user ? "Saved, but here " : "", spec.key,
                   printable(setting_text(in_force)), place_of(spec, origin, paths));
        return exit_good;
      });
}

Result<int> run_config(const Invocation& call) {
  if (call.operands.empty()) return show_settings(call, call.context, setting_specs());
  const auto spec = find_setting(call.operands[0]);
  if (!spec) return call.wrong_use(spec.error());
  if (call.operands.size() == 1) return show_settings(call, call.context, {*spec, 1});
  return change_setting(call, **spec, call.operands[1]);
}

}  // namespace

constexpr Command config_command{
    .name = "config",
    .operands = "[KEY [VALUE]]",
    .max_operands = 2,
    .summary =
        "Show every setting and where it came from, show one, or change one.\n"
        "The VALUE \"default\" removes a setting from your config.",
    .options = json_option,
    .example = "ccguard config five_hour 80",
    .run = run_config};

}  // namespace ccguard
