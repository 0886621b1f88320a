#include "sim/world/guard_plan_format.hpp"

#include <fmt/format.h>

#include "guard/wire/settings_format.hpp"

namespace ccsim {
namespace {

using ccguard::Json;
using ccguard::Origin;
using ccguard::Result;
using ccguard::Settings;

Result<Settings> settings_with(Settings settings, std::string_view text, Origin origin) {
  const auto problems = apply_config(settings, text, origin);
  if (!problems.empty()) return ccguard::failure("{}", fmt::join(problems, "; "));
  return settings;
}

PerWindow<std::optional<Percent>> values_of(const PerWindow<ccguard::Threshold>& limits) {
  PerWindow<std::optional<Percent>> values;
  for (const Window window : all_windows) values[window] = limits[window].value;
  return values;
}

GuardPlan plan_of(const Settings& settings) {
  const auto& thresholds = settings.thresholds;
  return {.five_hour = thresholds[Window::five_hour].value.value_or(no_threshold),
          .seven_day = thresholds[Window::seven_day].value.value_or(no_threshold),
          .mode = settings.mode.value,
          .max_age = settings.max_age.value,
          .max_hold = settings.max_hold.value,
          .spend_limit = thresholds[Window::spend_limit].value,
          .pace = settings.pace.value,
          .notify = settings.notify.value,
          .names_max_hold = settings.max_hold.origin != Origin::built_in,
          .headroom = settings.headroom.value,
          .budgets = values_of(settings.budgets),
          .release = settings.release.value,
          .wind_down = settings.wind_down.value};
}

Json threshold_json(Percent threshold) {
  return threshold == no_threshold ? Json("none") : ccguard::json_of(threshold);
}

Json span_json(Duration span) {
  return span % 1s == 0s ? Json(span / 1s) : Json(in_seconds(span));
}

void add_budgets(Json& json, const PerWindow<std::optional<Percent>>& budgets) {
  for (const Window window : all_windows) {
    if (const auto& budget = budgets[window]) {
      json[fmt::format("budget_{}", window_traits[window].key)] = ccguard::json_of(*budget);
    }
  }
}

Json user_config(const GuardPlan& plan) {
  const GuardPlan usual;
  Json json = Json::object();
  if (plan.five_hour != usual.five_hour) json["five_hour"] = threshold_json(plan.five_hour);
  if (plan.seven_day != usual.seven_day) json["seven_day"] = threshold_json(plan.seven_day);
  if (plan.spend_limit) json["spend_limit"] = threshold_json(*plan.spend_limit);
  if (plan.pace) json["pace"] = threshold_json(*plan.pace);
  if (plan.headroom != usual.headroom) json["headroom"] = ccguard::json_of(plan.headroom);
  add_budgets(json, plan.budgets);
  if (plan.release) json["release"] = span_json(*plan.release);
  if (plan.wind_down) json["wind_down"] = ccguard::json_of(*plan.wind_down);
  if (plan.mode != usual.mode) json["mode"] = ccguard::mode_name(plan.mode);
  if (plan.max_age != usual.max_age) json["max_age"] = span_json(plan.max_age);
  if (plan.sets_max_hold()) json["max_hold"] = span_json(plan.max_hold);
  if (!plan.notify.empty()) json["notify"] = plan.notify;
  return json;
}

Json project_config(const GuardPlan& plan) {
  Json json = Json::object();
  for (const Window window : all_windows) {
    if (const auto& own = plan.project[window]) {
      json[window_traits[window].key] = threshold_json(*own);
    }
  }
  add_budgets(json, plan.project_budgets);
  return json;
}

}  // namespace

Result<GuardPlan> parse_config(std::string_view text) {
  return settings_with({}, text, Origin::user).map(plan_of);
}

Result<GuardPlan> guard_plan_from(const Json& json) {
  const Json& installed = ccguard::member(json, "installed");
  if (json.contains("installed") && !installed.is_boolean()) {
    return ccguard::failure("installed: expected true or false");
  }
  Json config = json;
  config.erase("installed");
  config.erase("project");
  auto plan = parse_config(ccguard::to_text(config));
  if (!plan) return plan;
  plan->installed = installed != false;
  if (!json.contains("project")) return plan;

  // With no threshold to begin with, each of the project's lowers one, and so is kept.
  const auto project =
      settings_with({.thresholds = {}}, ccguard::to_text(json["project"]), Origin::project);
  if (!project) return ccguard::failure("project: {}", project.error());
  plan->project = values_of(project->thresholds);
  plan->project_budgets = values_of(project->budgets);
  return plan;
}

Settings settings_of(const GuardPlan& plan) {
  Settings settings{
      .pace = {plan.pace},
      .headroom = {plan.headroom},
      .release = {plan.release},
      .wind_down = {plan.wind_down},
      .max_age = {plan.max_age},
      .max_hold = {plan.max_hold, plan.sets_max_hold() ? Origin::user : Origin::built_in},
      .mode = {plan.mode},
      .notify = {plan.notify}};
  for (const Window window : all_windows) {
    const Percent threshold = plan.threshold(window);
    settings.thresholds[window].value =
        threshold == no_threshold ? std::nullopt : std::optional{threshold};
    settings.budgets[window].value = plan.budget(window);
  }
  return settings;
}

Json json_of(const GuardPlan& plan) {
  Json json = Json::object();
  if (!plan.installed) json["installed"] = false;
  json.update(user_config(plan));
  if (const Json project = project_config(plan); !project.empty()) json["project"] = project;
  return json;
}

std::string config_text(const GuardPlan& plan) {
  return ccguard::to_text(user_config(plan));
}

std::string project_config_text(const GuardPlan& plan) {
  return ccguard::to_text(project_config(plan));
}

}  // namespace ccsim
