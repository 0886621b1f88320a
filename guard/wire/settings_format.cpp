#include "guard/wire/settings_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr int config_version = 1;
constexpr std::array<std::string_view, 3> mode_names{"stop", "wait", "observe"};

// Under 1 is more likely a fraction, or "off", than a wish to be blocked at once.
constexpr double least_threshold = 1;
constexpr double greatest_threshold = 200;

std::string folded(std::string_view text) {
  std::string word{trimmed(text)};
  for (char& letter : word) {
    letter =
        letter == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return word;
}

std::optional<Percent> points_between(std::string_view text, double least, double most) {
  auto word = trimmed(text);
  if (word.ends_with('%')) word.remove_suffix(1);
  const auto points = parse_number(trimmed(word));
  if (!points || *points < least || *points > most) return std::nullopt;
  return Percent::of(*points);
}

Result<std::optional<Percent>> parse_threshold(std::string_view text) {
  if (folded(text) == "none") return std::nullopt;
  if (const auto points = points_between(text, least_threshold, greatest_threshold)) return points;
  return failure(R"("{}" is not a percentage from {} to {}, or "none")", printable(text),
                 least_threshold, greatest_threshold);
}

Result<std::optional<Percent>> parse_points_or_none(std::string_view text) {
  if (folded(text) == "none") return std::nullopt;
  return parse_points(text).map_error(
      [](const std::string& why) { return why + R"(, or "none")"; });
}

/// A project's value counts only if it is lower.
void set_limit(Threshold& limit, std::optional<Percent> value, Origin origin) {
  const bool lowers = value && (!limit.value || *value < *limit.value);
  if (origin != Origin::project || lowers) limit = {value, origin};
}

SettingValue value_of(const Threshold& threshold) {
  return {threshold.value ? json_of(*threshold.value) : Json{}, threshold.origin};
}

Result<> set_pace(Settings& settings, std::string_view text, Origin origin) {
  return parse_threshold(text).map(
      [&](std::optional<Percent> value) { settings.pace = {value, origin}; });
}

template <Window window>
constexpr SettingSpec threshold_spec(const char* variable, std::string_view meaning) {
  return {window_traits[window].key,
          variable,
          meaning,
          [](Settings& settings, std::string_view text, Origin origin) {
            return parse_threshold(text).map([&](std::optional<Percent> value) {
              set_limit(settings.thresholds[window], value, origin);
            });
          },
          [](const Settings& settings) { return value_of(settings.thresholds[window]); },
          true};
}

template <Window window>
constexpr SettingSpec budget_spec(std::string_view key, const char* variable,
                                  std::string_view meaning) {
  return {key,
          variable,
          meaning,
          [](Settings& settings, std::string_view text, Origin origin) {
            return parse_points_or_none(text).map([&](std::optional<Percent> value) {
              set_limit(settings.budgets[window], value, origin);
            });
          },
          [](const Settings& settings) { return value_of(settings.budgets[window]); },
          true};
}

/// Zero and "none" both turn off a setting that only moves a limit.
bool is_nothing(std::string_view text) {
  return folded(text) == "none" || points_between(text, 0, 0);
}

Result<> set_headroom(Settings& settings, std::string_view text, Origin origin) {
  return (is_nothing(text) ? Percent{} : parse_points(text)).map([&](Percent points) {
    settings.headroom = {points, origin};
  });
}

SettingValue get_headroom(const Settings& settings) {
  return {json_of(settings.headroom.value), settings.headroom.origin};
}

Result<> set_wind_down(Settings& settings, std::string_view text, Origin origin) {
  return parse_points_or_none(is_nothing(text) ? "none" : text)
      .map([&](std::optional<Percent> points) { settings.wind_down = {points, origin}; });
}

Result<> set_release(Settings& settings, std::string_view text, Origin origin) {
  return parse_span(is_nothing(text) ? "0" : text).map([&](Duration span) {
    settings.release = {span >= 1s ? std::optional{span} : std::nullopt, origin};
  });
}

SettingValue get_release(const Settings& settings) {
  const auto& [span, origin] = settings.release;
  return {span ? Json(whole_seconds(*span)) : Json{}, origin};
}

template <Setting<Duration> Settings::* field, int least_seconds>
constexpr SettingSpec span_spec(std::string_view key, const char* variable,
                                std::string_view meaning) {
  return {key, variable, meaning,
          [](Settings& settings, std::string_view text, Origin origin) {
            return parse_span(text).and_then([&](Duration span) -> Result<> {
              if (whole_seconds(span) < least_seconds) {
                return failure("it must be at least {} s", least_seconds);
              }
              settings.*field = {span, origin};
              return {};
            });
          },
          [](const Settings& settings) {
            return SettingValue{whole_seconds((settings.*field).value), (settings.*field).origin};
          }};
}

Result<> set_mode(Settings& settings, std::string_view text, Origin origin) {
  const auto* const name = std::ranges::find(mode_names, folded(text));
  if (name == mode_names.end()) {
    return failure("\"{}\" is not one of {}", printable(text), fmt::join(mode_names, ", "));
  }
  settings.mode = {static_cast<Mode>(name - mode_names.begin()), origin};
  return {};
}

SettingValue get_mode(const Settings& settings) {
  return {mode_name(settings.mode.value), settings.mode.origin};
}

Result<> set_notify(Settings& settings, std::string_view text, Origin origin) {
  settings.notify = {std::string{text == "none" ? "" : text}, origin};
  return {};
}

SettingValue get_notify(const Settings& settings) {
  const auto& [command, origin] = settings.notify;
  return {command.empty() ? Json{} : Json(command), origin};
}

/// The thresholds come first, in the order of the windows.
constexpr std::array specs{
    threshold_spec<Window::five_hour>("CC_GUARD_5H", "threshold of the 5-hour window, in percent"),
    threshold_spec<Window::seven_day>("CC_GUARD_7D", "threshold of the weekly window"),
    threshold_spec<Window::spend_limit>("CC_GUARD_SPEND", "threshold of a gateway's spend limit"),
    SettingSpec{"pace", "CC_GUARD_PACE", "weekly threshold on the week's first day; it rises daily",
                set_pace, [](const Settings& settings) { return value_of(settings.pace); }},
    SettingSpec{"headroom", "CC_GUARD_HEADROOM",
                "background work stops this many points before each threshold", set_headroom,
                get_headroom},
    budget_spec<Window::five_hour>("budget_five_hour", "CC_GUARD_BUDGET_5H",
                                   "points that one session may spend of a 5-hour period"),
    budget_spec<Window::seven_day>("budget_seven_day", "CC_GUARD_BUDGET_7D",
                                   "points that one session may spend of a week"),
    SettingSpec{"release", "CC_GUARD_RELEASE",
                "seconds before a reset in which the reserve may be spent", set_release,
                get_release},
    SettingSpec{"wind_down", "CC_GUARD_WIND_DOWN",
                "points before a stop at which the model is told to finish and save", set_wind_down,
                [](const Settings& settings) { return value_of(settings.wind_down); }},
    SettingSpec{"mode", "CC_GUARD_MODE", "stop, wait or observe", set_mode, get_mode},
    span_spec<&Settings::max_age, 1>("max_age", "CC_GUARD_MAX_AGE",
                                     "seconds without a report until a reading is stale"),
    span_spec<&Settings::max_hold, 0>("max_hold", "CC_GUARD_MAX_HOLD",
                                      "longest hold of an unattended run, in seconds"),
    SettingSpec{"notify", nullptr, "command to run when a block begins and when it ends",
                set_notify, get_notify},
};

Result<Json> parse_config(std::string_view text) {
  if (trimmed(text).empty()) return Json::object();
  return parse_json(text).and_then([](Json config) -> Result<Json> {
    if (!config.is_object()) return failure(R"(expected an object such as {{"five_hour": 80}})");
    return config;
  });
}

/// As `setting_text`, which needs a tree for all but the usual values.
std::string entry_text(const JsonValue& value) {
  const bool is_as_typed = value.is_string() || parse_number(value.text);
  return is_as_typed ? std::string{value.text} : setting_text(tree_of(value));
}

Result<> apply_entry(Settings& settings, const JsonValue& value, Origin origin) {
  if (value.key == "version") {
    if (number_of(value) == config_version) return {};
    return failure("version: this release reads version {}", config_version);
  }
  return find_setting(value.key).and_then([&](const SettingSpec* spec) -> Result<> {
    if (origin == Origin::project && !spec->project_may_lower) {
      return failure("{}: a project may only lower thresholds and budgets", spec->key);
    }
    if (value.is_structured()) return failure("{}: expected a number or a string", spec->key);
    return spec->set(settings, entry_text(value), origin).map_error([&](const std::string& why) {
      return fmt::format("{}: {}", spec->key, why);
    });
  });
}

}  // namespace

std::span<const SettingSpec> setting_specs() {
  return specs;
}

const SettingSpec& threshold_spec_of(Window window) {
  return specs.at(static_cast<std::size_t>(window));
}

Result<Percent> parse_points(std::string_view text) {
  constexpr double least = 0.01;
  constexpr double most = 100;
  if (const auto points = points_between(text, least, most)) return *points;
  return failure(R"("{}" is not a number of points from {} to {})", printable(text), least, most);
}

Result<BatchBudget> parse_batch(std::string_view text) {
  const auto colon = text.find(':');
  if (colon == std::string_view::npos || colon + 1 == text.size()) {
    return failure(R"("{}" is not POINTS:NAME)", printable(text));
  }
  return parse_points(text.substr(0, colon)).map([&](Percent points) {
    return BatchBudget{identifier_in(text.substr(colon + 1)), points};
  });
}

Result<const SettingSpec*> find_setting(std::string_view name) {
  const auto* const exact = std::ranges::find(specs, name, &SettingSpec::key);
  if (exact != specs.end()) return exact;
  const auto word = folded(name);
  std::vector<std::string_view> keys;
  for (const auto& spec : specs) {
    const auto variable = spec.variable == nullptr ? std::string{spec.key} : folded(spec.variable);
    if (word == spec.key || word == variable || "cc_guard_" + word == variable) return &spec;
    keys.push_back(spec.key);
  }
  return failure("\"{}\" is not a setting; there are {}", printable(name), fmt::join(keys, ", "));
}

std::string setting_text(const Json& value) {
  if (value.is_null()) return "none";
  return value.is_string() ? value.get<std::string>() : to_text(value);
}

Result<bool> parse_switch(std::string_view text) {
  const auto word = folded(text);
  if (word == "1" || word == "true" || word == "yes") return true;
  if (word == "0" || word == "false" || word == "no") return false;
  return failure("\"{}\" is not 1 or 0", printable(text));
}

std::vector<std::string> apply_config(Settings& settings, std::string_view text, Origin origin) {
  const auto config = JsonDocument::read(text);
  if (!config) {
    // The slower parser knows an empty file, and names the line of an error.
    const auto tree = parse_config(text);
    if (tree && tree->empty()) return {};
    return {tree ? config.error() : tree.error()};
  }
  std::vector<std::string> problems;
  for (const JsonValue& value : JsonChildren{config->root()}) {
    const bool is_overridden = &member(config->root(), value.key) != &value;
    if (is_overridden) continue;
    if (const auto applied = apply_entry(settings, value, origin); !applied) {
      problems.push_back(applied.error());
    }
  }
  return problems;
}

Result<std::string> edit_config(std::string_view text, const SettingSpec& spec,
                                std::string_view value) {
  const auto config = parse_config(text);
  if (!config) return error_of(config);

  Json edited{{"version", config_version}};
  for (const auto& [key, old_value] : config->items()) {
    // Another spelling of the key, left in place, could win over the new value.
    edited[find_setting(key) == &spec ? std::string{spec.key} : key] = old_value;
  }
  if (value == "default") {
    edited.erase(std::string{spec.key});
  } else {
    Settings settings;
    if (const auto set = spec.set(settings, value, Origin::user); !set) return error_of(set);
    edited[spec.key] = spec.get(settings).value;
  }
  return to_text(edited, 2) + '\n';
}

std::string_view mode_name(Mode mode) {
  return mode_names.at(static_cast<std::size_t>(mode));
}

std::string_view origin_name(Origin origin) {
  constexpr std::array names{"default", "user", "project", "environment"};
  return names.at(static_cast<std::size_t>(origin));
}

}  // namespace ccguard
