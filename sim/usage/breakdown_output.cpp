#include "sim/usage/breakdown_output.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "guard/wire/text.hpp"
#include "sim/table/table.hpp"
#include "sim/usage/rises.hpp"
#include "sim/usage/since.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

constexpr std::size_t most_rows_shown = 20;
constexpr std::string_view elsewhere_name = "(elsewhere)";

std::string_view grouping_of(const Breakdown& breakdown) {
  return grouping_names.at(static_cast<std::size_t>(breakdown.by));
}

bool has_any_points(const Breakdown& breakdown) {
  return std::ranges::count(breakdown.has_points.values, true) > 0;
}

Json points_json(const Breakdown& breakdown, const Spent& spent) {
  Json json;
  for (const Window window : plan_windows) {
    json[joined({window_traits[window].key, "_points"})] =
        breakdown.has_points[window] ? rounded(spent.points[window]) : Json{};
  }
  return json;
}

Json brief_json(const Breakdown& breakdown, const Spent& spent) {
  Json json{{"tokens", sum_of(spent.tokens)}};
  json.update(points_json(breakdown, spent));
  return json;
}

Json full_json(const Breakdown& breakdown, const Spent& spent) {
  Json json = brief_json(breakdown, spent);
  json.update({{"responses", spent.responses},
               {"input_tokens", spent.tokens.input},
               {"output_tokens", spent.tokens.output},
               {"cache_creation_tokens", spent.tokens.cache_creation},
               {"cache_read_tokens", spent.tokens.cache_read}});
  return json;
}

Json row_json(const Breakdown& breakdown, const BreakdownRow& row) {
  Json json{{"key", row.key}};
  json.update(full_json(breakdown, row.both()));
  json["background"] = brief_json(breakdown, row.background);
  if (breakdown.by == Grouping::session) json["project"] = row.project;
  return json;
}

std::string csv_cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : to_text(value);
  std::string text = printable(string_of(value));
  // A spreadsheet runs a cell that starts so, in quotes too.
  if (trimmed(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::string with_commas(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(digits.begin() + at, ',');
  return digits;
}

/// Names come last, where neither their length nor their script can shift a column.
class BreakdownTable {
 public:
  explicit BreakdownTable(const Breakdown& breakdown) : breakdown_{breakdown} {
    auto& headings = figures_.emplace_back();
    for (const Window window : plan_windows) {
      if (!breakdown.has_points[window]) continue;
      headings.push_back(joined({window_traits[window].label, " points"}));
    }
    headings.insert(headings.end(), {"tokens", "background"});
    names_.emplace_back(grouping_of(breakdown));
  }

  void add(std::string_view name, const Spent& spent, const Spent* background = nullptr) {
    auto& cells = figures_.emplace_back();
    for (const Window window : plan_windows) {
      if (!breakdown_.has_points[window]) continue;
      cells.push_back(fmt::format("{:.1f}", spent.points[window]));
    }
    const auto tokens = sum_of(spent.tokens);
    cells.push_back(tokens > 0 ? with_commas(tokens) : "-");
    cells.emplace_back();
    if (background != nullptr && tokens > 0) {
      const auto share =
          static_cast<double>(sum_of(background->tokens)) / static_cast<double>(tokens);
      cells.back() = fmt::format("{:.0f}%", share * 100);
    }
    names_.push_back(printable(name));
  }

  void add_gap() {
    figures_.emplace_back();
    names_.emplace_back();
  }

  [[nodiscard]] std::string text() const {
    std::string text = aligned_table(figures_);
    std::size_t end = 0;
    for (const std::string& name : names_) {
      const std::string tail = name.empty() ? "" : "  " + name;
      end = text.find('\n', end);
      text.insert(end, tail);
      end += tail.size() + 1;
    }
    return text;
  }

 private:
  const Breakdown& breakdown_;
  std::vector<std::vector<std::string>> figures_;
  std::vector<std::string> names_;
};

std::string table_text(const Breakdown& breakdown) {
  BreakdownTable table{breakdown};
  const auto& rows = breakdown.rows;
  const bool shows_all = breakdown.by == Grouping::day || rows.size() <= most_rows_shown + 1;
  BreakdownRow rest;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const BreakdownRow& row = rows[index];
    if (shows_all || index < most_rows_shown) {
      table.add(row.project.empty() ? row.key : joined({row.key, " in ", row.project}), row.both(),
                &row.background);
    } else {
      rest.foreground = rest.foreground + row.foreground;
      rest.background = rest.background + row.background;
    }
  }
  if (!shows_all) {
    table.add(fmt::format("({} more, which --csv lists)", rows.size() - most_rows_shown),
              rest.both(), &rest.background);
  }
  table.add_gap();
  table.add("foreground", breakdown.local.foreground);
  table.add("background", breakdown.local.background);
  if (has_any_points(breakdown)) table.add("elsewhere", breakdown.elsewhere);
  table.add("total", breakdown.total());
  return table.text();
}

}  // namespace

std::string breakdown_text(const Breakdown& breakdown, Host& host) {
  const Instant since = breakdown.since;
  const std::string when = since == all_time
                               ? "in all transcripts"
                               : "since " + format_moment(since, host.utc_offset(since));
  if (breakdown.rows.empty() && !has_any_points(breakdown)) {
    return fmt::format("No response {}.{}\n", when, since == all_time ? "" : " Try --since all.");
  }
  std::string text =
      fmt::format("Usage by {} {}\n\n{}", grouping_of(breakdown), when, table_text(breakdown));
  if (breakdown.wall_hits > 0) {
    text += fmt::format("\nYou hit the wall in {} period{}.\n", breakdown.wall_hits,
                        breakdown.wall_hits == 1 ? "" : "s");
  }
  if (!has_any_points(breakdown)) {
    text +=
        "\nThere are no readings of this time, so no points. After `ccguard install` they are "
        "logged.\n";
  }
  return text;
}

Json breakdown_json(const Breakdown& breakdown) {
  Json rows = Json::array();
  for (const BreakdownRow& row : breakdown.rows) rows.push_back(row_json(breakdown, row));
  return {{"by", grouping_of(breakdown)},
          {"since", breakdown.since == all_time ? Json{} : Json(to_epoch(breakdown.since))},
          {"rows", std::move(rows)},
          {"foreground", full_json(breakdown, breakdown.local.foreground)},
          {"background", full_json(breakdown, breakdown.local.background)},
          {"elsewhere", points_json(breakdown, breakdown.elsewhere)},
          {"total", full_json(breakdown, breakdown.total())},
          {"wall_hits", breakdown.wall_hits},
          {"assumptions", breakdown.assumptions}};
}

std::string breakdown_csv(const Breakdown& breakdown) {
  const Json elsewhere =
      row_json(breakdown, {.key = std::string{elsewhere_name}, .foreground = breakdown.elsewhere})
          .flatten();
  std::vector<std::string> cells;
  for (const auto& column : elsewhere.items()) {
    std::ranges::replace(cells.emplace_back(column.key().substr(1)), '/', '_');
  }
  std::string text = fmt::format("{}\n", fmt::join(cells, ","));
  const auto add_line = [&](const Json& flat_row) {
    std::ranges::transform(flat_row, cells.begin(), csv_cell);
    text += fmt::format("{}\n", fmt::join(cells, ","));
  };
  for (const BreakdownRow& row : breakdown.rows) add_line(row_json(breakdown, row).flatten());
  if (has_any_points(breakdown)) add_line(elsewhere);
  return text;
}

}  // namespace ccsim
