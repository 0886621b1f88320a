#include "sim/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ccsim {

std::string one_decimal(double value) {
  return fmt::format("{:.1f}", std::round(std::round(value * 100) / 10) / 10);
}

std::string aligned_table(const std::vector<std::vector<std::string>>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      text += fmt::format("  {:>{}}", line[i], widths[i]);
    }
    text += '\n';
  }
  return text;
}

std::string aligned_table_of(const ccguard::Json& rows) {
  std::vector<std::vector<std::string>> lines(1);
  for (const auto& column : rows.front().items()) lines.front().push_back(column.key());
  for (const auto& row : rows) {
    auto& line = lines.emplace_back();
    for (const auto& value : row) line.push_back(value.is_null() ? "-" : ccguard::to_text(value));
  }
  return aligned_table(lines);
}

ccguard::Json rounded(double value) {
  return ccguard::json_of(ccguard::Percent::of(std::min(value, 1e7)));
}

std::string csv_of(const ccguard::Json& rows) {
  std::string text;
  for (const auto& row : rows) {
    std::vector<std::string> names;
    std::vector<std::string> cells;
    const ccguard::Json flat = row.flatten();
    for (const auto& [pointer, value] : flat.items()) {
      std::ranges::replace(names.emplace_back(pointer.substr(1)), '/', '_');
      cells.push_back(value.is_number() ? ccguard::to_text(value)
                                        : std::string{ccguard::string_of(value)});
    }
    if (text.empty()) text = fmt::format("{}\n", fmt::join(names, ","));
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

}  // namespace ccsim
