#include "sim/logs/csv_log.hpp"

#include <algorithm>
#include <ranges>

#include "guard/wire/json_framer.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// How far into a log a header is looked for.
constexpr std::size_t head_size = 8192;

bool is_empty_cell(const std::string& cell) {
  return cell.empty();
}

bool is_header(std::string_view line, char separator) {
  const auto cells = CsvParser{separator}.feed(line);
  return cells && columns_of(*cells);
}

}  // namespace

std::unique_ptr<CsvLog> CsvLog::find(LogInput& input) {
  input.peek(head_size);
  const auto head = input.peek().substr(0, head_size);
  const auto text = std::string{head.substr(0, head.find('{'))} + '\n';

  for (std::size_t start = 0; start < text.size();) {
    const auto line = first_line(std::string_view{text}.substr(start));
    for (const char candidate : {',', ';', '\t'}) {
      if (!is_header(line, candidate)) continue;
      input.consume(start);
      return std::make_unique<CsvLog>(candidate);
    }
    start += line.size();
  }
  return nullptr;
}

Result<std::optional<LogEntry>> CsvLog::next(LogInput& input, ValueReader& values) {
  for (;;) {
    const auto row = take_row(input);
    if (!row) return failure("{}:{}: refused: a row {}", input.name(), row_line_, row.error());
    if (!*row) return std::nullopt;
    const CsvRow& cells = **row;
    if (std::ranges::all_of(cells, is_empty_cell)) continue;

    // Files that were joined have a header each.
    const bool has_data = std::ranges::any_of(
        cells, [](const std::string& cell) { return parse_number(cell).has_value(); });
    auto header = has_data && !columns_.known.empty() ? std::nullopt : columns_of(cells);
    if (!header) return LogEntry{row_line_, fields_of(cells)};
    columns_ = std::move(*header);
    values.move_to(row_line_, {});
    note_left_out(columns_.left_out, values);
  }
}

Result<std::optional<CsvRow>> CsvLog::take_row(LogInput& input) {
  for (std::size_t size = 0; size <= max_json_bytes;) {
    if (size == 0) row_line_ = input.line();
    const auto line = first_line(input.peek());
    auto row = parser_.feed(line);
    const bool between_rows = size == 0 && (line == "\n" || line == "\r");
    if (!between_rows) size += line.size();
    input.consume(line.size());
    if (row || line.empty()) return row;
  }
  return failure("over {} MiB", max_json_bytes >> 20);
}

Result<Fields> CsvLog::fields_of(const CsvRow& cells) const {
  const auto past_header = cells | std::views::drop(columns_.most_cells);
  if (cells.size() < columns_.least_cells || !std::ranges::all_of(past_header, is_empty_cell)) {
    return failure("a row of {} cells under a header of {}", cells.size(), columns_.most_cells);
  }

  Fields fields{.is_record = true};
  for (const auto& [index, field] : columns_.known) {
    if (!cells[index].empty() || field.role == Role::time) fields.offer({field, cells[index]});
  }
  return fields;
}

}  // namespace ccsim
