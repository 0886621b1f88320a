#include "sim/whatif/whatif_output.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <tuple>

#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"
#include "sim/table/table.hpp"
#include "sim/whatif/advice.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

using ccguard::Json;
using ccguard::Settings;

constexpr std::array swept_keys{"five_hour", "seven_day", "pace",   "max_age",
                                "mode",      "headroom",  "release"};
/// The later ones are the last members of a row, so that no column of the CSV moves.
constexpr std::size_t leading_keys = 5;

/// A longer sweep is cut to the few rows next to the chosen thresholds that differ.
constexpr std::size_t most_rows_shown = 12;
constexpr std::size_t rows_a_window = 3;

Json setting_of(const Settings& settings, std::string_view key) {
  return ccguard::find_setting(key).value()->get(settings).value;
}

void add_margins(Json& json, const Margins& margins) {
  json["overshoot_median"] = rounded(margins.overshoot_median);
  json["overshoot_p99"] = rounded(margins.overshoot_p99);
  json["reserve_five_hour"] = rounded(margins.reserve[Window::five_hour]);
  json["reserve_seven_day"] = rounded(margins.reserve[Window::seven_day]);
}

Json forecast_json(const WeekForecast& forecast) {
  Json week;
  for (const auto& [name, field] : figure_fields) {
    week[name] = {{"mean", rounded(forecast.mean.*field)},
                  {"low", rounded(forecast.low.*field)},
                  {"high", rounded(forecast.high.*field)}};
  }
  add_margins(week, forecast.margins);
  return week;
}

Json row_json(const Row& row) {
  Json json;
  const auto add_settings = [&](std::span<const char* const> keys) {
    for (const char* key : keys) json[key] = setting_of(row.settings, key);
  };
  add_settings(std::span{swept_keys}.first(leading_keys));
  for (const auto& [name, field] : figure_fields) json[name] = rounded(row.figures.*field);
  add_margins(json, row.margins);
  json["forecast"] = row.forecast ? forecast_json(*row.forecast) : Json{};
  add_settings(std::span{swept_keys}.subspan(leading_keys));
  return json;
}

/// The log's thresholds, and each other setting in which the rows differ.
std::vector<std::string> keys_to_show(const WhatIf& whatif) {
  std::vector<std::string> keys;
  for (const Window window : windows_of(whatif.demand)) {
    keys.emplace_back(window_traits[window].key);
  }
  for (const char* key : std::span{swept_keys}.subspan(plan_windows.size())) {
    std::set<Json> values;
    for (const Row& row : whatif.rows) values.insert(setting_of(row.settings, key));
    if (values.size() > 1) keys.emplace_back(key);
  }
  return keys;
}

int threshold_level(const Settings& settings, Window window) {
  return settings.thresholds[window].value.value_or(100_pct).hundredths;
}

/// For each window, the nearest rows in which only its threshold differs from the chosen one. A row
/// that comes to the same as one before it is left out.
std::vector<const Row*> rows_to_show(const WhatIf& whatif) {
  std::vector<const Row*> shown;
  shown.reserve(whatif.rows.size());
  for (const Row& row : whatif.rows) shown.push_back(&row);
  if (shown.size() <= most_rows_shown) return shown;

  const Settings& chosen = whatif.recommended ? whatif.recommended->settings : whatif.question.own;
  const auto outcome_of = [](const Row& row) {
    return std::pair{row.figures.blocked_hours,
                     row.forecast ? row.forecast->mean.blocked_hours : 0};
  };
  std::set seen{outcome_of(whatif.baseline),
                outcome_of(whatif.recommended.value_or(whatif.baseline))};
  auto candidates = std::exchange(shown, {});
  const auto distance = [&](const Row* row, Window window) {
    return std::abs(threshold_level(row->settings, window) - threshold_level(chosen, window));
  };
  for (const Window window : windows_of(whatif.demand)) {
    const Window other = window == Window::five_hour ? Window::seven_day : Window::five_hour;
    std::ranges::sort(candidates, {}, [&](const Row* row) {
      return std::tuple{distance(row, other), distance(row, window), row};
    });
    const std::size_t enough = shown.size() + rows_a_window;
    for (const Row* row : candidates) {
      if (shown.size() == enough || distance(row, other) > distance(candidates.front(), other)) {
        break;
      }
      if (seen.insert(outcome_of(*row)).second) shown.push_back(row);
    }
  }
  std::ranges::sort(shown);  // As in the sweep.
  return shown;
}

using Cells = std::vector<std::string>;
using Windows = std::vector<Window>;

std::string rows_table(const WhatIf& whatif, const Cells& headings,
                       Cells (*cells_of)(const Row&, const Windows&)) {
  const auto keys = keys_to_show(whatif);
  const auto windows = windows_of(whatif.demand);
  std::vector<Cells> lines{{""}};
  for (std::size_t each = 0; each < keys.size(); ++each) {
    lines[0].emplace_back(each < windows.size() ? window_traits[windows[each]].label : keys[each]);
  }
  lines[0].insert(lines[0].end(), headings.begin(), headings.end());

  const auto add = [&](const Row& row, const char* name) {
    Cells cells{name};
    for (const auto& key : keys) {
      cells.push_back(
          &row == &whatif.baseline ? "" : ccguard::setting_text(setting_of(row.settings, key)));
    }
    for (auto& cell : cells_of(row, windows)) cells.push_back(std::move(cell));
    lines.push_back(std::move(cells));
  };
  add(whatif.baseline, "no guard");
  if (whatif.recommended) add(*whatif.recommended, "advised");
  for (const Row* row : rows_to_show(whatif)) add(*row, "");
  return aligned_table(lines);
}

/// "62 / 80".
std::string by_window(const Windows& windows, const auto& text_of) {
  std::string cell;
  for (const Window window : windows) {
    cell += fmt::format("{}{}", cell.empty() ? "" : " / ", text_of(window));
  }
  return cell;
}

/// Rounded down, so that a reserve that is just missed does not read as met.
std::string reserve_cell(const Margins& margins, const Windows& windows) {
  return by_window(windows, [&](Window window) { return std::floor(margins.reserve[window]); });
}

Cells logged_cells(const Row& row, const Windows& windows) {
  const Figures& figures = row.figures;
  const auto peak = [&](Window window) {
    return std::round(window == Window::five_hour ? figures.peak_five_hour
                                                  : figures.peak_seven_day);
  };
  return {fmt::format("{:.0f}", figures.stops),   one_decimal(figures.blocked_hours),
          fmt::format("{:.0f}", figures.put_off), by_window(windows, peak),
          reserve_cell(row.margins, windows),     fmt::format("{:.0f}", figures.wall_hits)};
}

Cells forecast_cells(const Row& row, const Windows& windows) {
  const WeekForecast& week = row.forecast.value();
  const auto range = [&](double Figures::* field) {
    return fmt::format("{} ({:.0f}-{:.0f})", one_decimal(week.mean.*field), week.low.*field,
                       week.high.*field);
  };
  return {range(&Figures::stops), range(&Figures::blocked_hours), range(&Figures::wall_hits),
          reserve_cell(week.margins, windows)};
}

}  // namespace

std::string whatif_text(const WhatIf& whatif) {
  const Demand& demand = whatif.demand;
  const auto labels =
      by_window(windows_of(demand), [](Window window) { return window_traits[window].label; });
  std::string text = advice(whatif);
  if (const auto& habits = whatif.habits) {
    text += fmt::format("\nIn a week like yours, as mean and 90% interval of {} drawn weeks:\n\n",
                        whatif.question.weeks);
    text +=
        rows_table(whatif, {"stops", "hours blocked", "wall", "reserve " + labels}, forecast_cells);
    text += fmt::format(
        "\nYou work {:.0f} hours a week, mostly from {}:00 to {}:00, at {:.2f} points a minute "
        "(p90 {:.2f}),\nin steps of up to {:.0f} (p99).\n",
        habits->hours_a_week, habits->first_hour, habits->last_hour + 1, habits->median_burn,
        habits->p90_burn, habits->p99_step);
  }
  text += fmt::format("\nOver your log ({}{}), in points of usage:\n\n",
                      ccguard::format_span(demand.end - demand.start),
                      demand.has(Window::five_hour)
                          ? fmt::format(", {} 5-hour window{}", demand.five_hour_periods,
                                        demand.five_hour_periods == 1 ? "" : "s")
                          : "");
  text += rows_table(
      whatif, {"stops", "hours blocked", "put off", "peak " + labels, "reserve " + labels, "wall"},
      logged_cells);
  text += "\nHours blocked include those at the wall.";
  if (const auto shown = rows_to_show(whatif).size(); shown < whatif.rows.size()) {
    text += fmt::format(" --csv and --json give all {} rows.", whatif.rows.size());
  }
  text += '\n';
  for (const auto& sentence : demand.assumptions) text += fmt::format("Note: {}\n", sentence);
  return text;
}

Json whatif_json(const WhatIf& whatif) {
  Json json{{"rows", Json::array()},
            {"baseline", row_json(whatif.baseline)},
            {"recommended", whatif.recommended ? row_json(*whatif.recommended) : Json{}},
            {"advice", advice(whatif)},
            {"reserve", ccguard::json_of(whatif.question.reserve)},
            {"reserve_five_hour", ccguard::json_of(whatif.question.reserve_of(Window::five_hour))},
            {"reserve_seven_day", ccguard::json_of(whatif.question.reserve_of(Window::seven_day))},
            {"start", ccguard::to_epoch(whatif.demand.start)},
            {"end", ccguard::to_epoch(whatif.demand.end)},
            {"five_hour_windows", whatif.demand.five_hour_periods},
            {"assumptions", whatif.demand.assumptions},
            {"fit", nullptr}};
  for (const Row& row : whatif.rows) json["rows"].push_back(row_json(row));
  if (const auto& habits = whatif.habits) {
    json["fit"] = {{"days", habits->days},
                   {"hours_a_week", rounded(habits->hours_a_week)},
                   {"first_hour", habits->first_hour},
                   {"last_hour", habits->last_hour},
                   {"median_burn", rounded(habits->median_burn)},
                   {"p90_burn", rounded(habits->p90_burn)},
                   {"p99_step", rounded(habits->p99_step)},
                   {"weeks_drawn", whatif.question.weeks}};
  }
  return json;
}

std::string whatif_csv(const WhatIf& whatif) {
  Json rows = Json::array({row_json(whatif.baseline)});
  for (const Row& row : whatif.rows) rows.push_back(row_json(row));
  return csv_of(rows);
}

}  // namespace ccsim
