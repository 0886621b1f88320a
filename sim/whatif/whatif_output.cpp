#include "sim/whatif/whatif_output.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"
#include "sim/table/table.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

using ccguard::Json;
using ccguard::Settings;

constexpr std::array swept_keys{"five_hour", "seven_day", "pace", "max_age", "mode"};

/// A longer table shows only the rows in line with the chosen thresholds.
constexpr std::size_t most_rows_shown = 30;

Json setting_of(const Settings& settings, std::string_view key) {
  return ccguard::find_setting(key).value()->get(settings).value;
}

void add_margins(Json& json, const Margins& margins) {
  json["overshoot_median"] = rounded(margins.overshoot_median);
  json["overshoot_p99"] = rounded(margins.overshoot_p99);
  json["reserve_five_hour"] = rounded(margins.reserve[Window::five_hour]);
  json["reserve_seven_day"] = rounded(margins.reserve[Window::seven_day]);
}

Json row_json(const Row& row) {
  Json json;
  for (const char* key : swept_keys) json[key] = setting_of(row.settings, key);
  for (const auto& [name, field] : figure_fields) json[name] = rounded(row.figures.*field);
  add_margins(json, row.margins);
  Json& week = json["forecast"];
  if (!row.forecast) return json;
  for (const auto& [name, field] : figure_fields) {
    week[name] = {{"mean", rounded(row.forecast->mean.*field)},
                  {"low", rounded(row.forecast->low.*field)},
                  {"high", rounded(row.forecast->high.*field)}};
  }
  add_margins(week, row.forecast->margins);
  return json;
}

/// The two thresholds, and each other setting in which the rows differ.
std::vector<std::string> keys_to_show(const WhatIf& whatif) {
  std::vector<std::string> keys;
  for (const char* key : swept_keys) {
    std::set<Json> values;
    for (const Row& row : whatif.rows) values.insert(setting_of(row.settings, key));
    if (keys.size() < plan_windows.size() || values.size() > 1) keys.emplace_back(key);
  }
  return keys;
}

std::vector<const Row*> rows_to_show(const WhatIf& whatif) {
  const Settings& chosen = whatif.recommended ? whatif.recommended->settings : whatif.question.own;
  std::vector<const Row*> all;
  std::vector<const Row*> in_line;
  for (const Row& row : whatif.rows) {
    all.push_back(&row);
    const auto shares = [&](Window window) {
      return row.settings.thresholds[window].value == chosen.thresholds[window].value;
    };
    if (std::ranges::any_of(plan_windows, shares)) in_line.push_back(&row);
  }
  return all.size() <= most_rows_shown || in_line.empty() ? all : in_line;
}

using Cells = std::vector<std::string>;

std::string rows_table(const WhatIf& whatif, Cells headings, Cells (*cells_of)(const Row&)) {
  const auto keys = keys_to_show(whatif);
  Cells key_headings = keys;
  key_headings[0] = "5h";
  key_headings[1] = "7d";
  headings.insert(headings.begin(), key_headings.begin(), key_headings.end());
  std::vector<Cells> lines{headings};

  const auto add = [&](const Row& row, bool guarded) {
    Cells cells;
    for (const auto& key : keys) {
      cells.push_back(guarded ? ccguard::setting_text(setting_of(row.settings, key)) : "");
    }
    if (!guarded) cells.front() = "no guard";
    for (auto& cell : cells_of(row)) cells.push_back(std::move(cell));
    lines.push_back(std::move(cells));
  };
  add(whatif.baseline, false);
  for (const Row* row : rows_to_show(whatif)) add(*row, true);
  return aligned_table(lines);
}

/// Rounded down, so that a reserve that is just missed does not read as met.
std::string reserve_cell(const Margins& margins) {
  return fmt::format("{} / {}", std::floor(margins.reserve[Window::five_hour]),
                     std::floor(margins.reserve[Window::seven_day]));
}

Cells logged_cells(const Row& row) {
  const Figures& figures = row.figures;
  const Margins& margins = row.margins;
  return {fmt::format("{:.0f}", figures.stops),
          fmt::format("{:.1f}", figures.blocked_hours),
          fmt::format("{:.0f}", figures.put_off),
          fmt::format("{:.0f} / {:.0f}", figures.peak_five_hour, figures.peak_seven_day),
          fmt::format("{:.0f} / {:.0f}", margins.overshoot_median, margins.overshoot_p99),
          reserve_cell(margins),
          fmt::format("{:.0f}", figures.wall_hits)};
}

Cells forecast_cells(const Row& row) {
  const WeekForecast& week = row.forecast.value();
  const auto range = [&](double Figures::* field) {
    return fmt::format("{:.1f} ({:.0f}-{:.0f})", week.mean.*field, week.low.*field,
                       week.high.*field);
  };
  return {range(&Figures::stops), range(&Figures::blocked_hours), range(&Figures::wall_hits),
          reserve_cell(week.margins)};
}

}  // namespace

std::string advice(const WhatIf& whatif) {
  const double reserve = whatif.question.reserve.points();
  if (!whatif.habits) {
    return fmt::format(
        "The log has fewer than ten 5-hour windows ({}), which is too little to forecast from or "
        "to recommend a threshold.\n",
        whatif.demand.five_hour_periods);
  }
  if (!whatif.recommended) {
    return fmt::format(
        "No threshold leaves {} points in 99% of windows: single steps of your work are too "
        "large.\n",
        reserve);
  }
  const Row& row = *whatif.recommended;
  std::vector<std::string> commands;
  std::string caveats;
  for (const Window window : plan_windows) {
    const auto key = window_traits[window].key;
    if (row.settings.thresholds[window].value > 100_pct - whatif.question.reserve) {
      caveats += fmt::format(
          "In the {} it is your habits that leave them; only {} or less would enforce it.\n",
          window_traits[window].title, 100 - reserve);
    }
    commands.push_back(fmt::format("ccguard config {} {}", key,
                                   ccguard::setting_text(setting_of(row.settings, key))));
  }
  const WeekForecast& week = row.forecast.value();
  return fmt::format(
      "These are the highest of the thresholds tried that leave {} points in 99% of windows.\n"
      "{}Expect {:.1f} stops and {:.1f} hours blocked a week. To apply them:\n\n  {}\n",
      reserve, caveats, week.mean.stops, week.mean.blocked_hours, fmt::join(commands, " && "));
}

std::string whatif_text(const WhatIf& whatif) {
  const Demand& demand = whatif.demand;
  std::string text;
  for (const auto& sentence : demand.assumptions) text += fmt::format("Note: {}\n", sentence);
  text += fmt::format("Over your log ({}, {} 5-hour windows), in points of usage:\n\n",
                      ccguard::format_span(demand.end - demand.start), demand.five_hour_periods);
  text += rows_table(
      whatif,
      {"stops", "hours blocked", "put off", "peak 5h/7d", "over p50/p99", "reserve 5h/7d", "wall"},
      logged_cells);
  if (const auto& habits = whatif.habits) {
    text += fmt::format(
        "\nYou work {:.0f} hours a week, mostly from {}:00 to {}:00, at {:.2f} points a minute "
        "(p90 {:.2f}),\n"
        "in steps of up to {:.0f} (p99). In a week like that, as mean and 90% interval of {} drawn "
        "weeks:\n\n",
        habits->hours_a_week, habits->first_hour, habits->last_hour + 1, habits->median_burn,
        habits->p90_burn, habits->p99_step, whatif.question.weeks);
    text += rows_table(whatif, {"stops", "hours blocked", "wall", "reserve 5h/7d"}, forecast_cells);
  }
  if (const auto shown = rows_to_show(whatif).size(); shown < whatif.rows.size()) {
    text += fmt::format("\nThese are {} of {} rows; --csv and --json give all.\n", shown,
                        whatif.rows.size());
  }
  return text + '\n' + advice(whatif);
}

Json whatif_json(const WhatIf& whatif) {
  Json json{{"rows", Json::array()},
            {"baseline", row_json(whatif.baseline)},
            {"recommended", whatif.recommended ? row_json(*whatif.recommended) : Json{}},
            {"advice", advice(whatif)},
            {"reserve", ccguard::json_of(whatif.question.reserve)},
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
