#include "sim/logs/columns.hpp"

#include <algorithm>

namespace ccsim {

std::optional<Columns> columns_of(const CsvRow& cells) {
  Columns columns{.most_cells = cells.size()};
  auto& known = columns.known;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const auto field = FieldName{cells[index]}.field();
    if (!field) {
      if (!cells[index].empty()) columns.left_out.push_back(cells[index]);
      continue;
    }
    Column column{index, *field};
    const auto rival =
        std::ranges::find_if(known, [&](const Column& each) { return each.field.rivals(*field); });
    if (rival == known.end()) {
      known.push_back(column);
      continue;
    }
    if (field->vagueness < rival->field.vagueness) std::swap(*rival, column);
    columns.left_out.push_back(cells[column.index]);
  }

  const auto with_role = [&](Role role) {
    return std::ranges::find(known, role, [](const Column& each) { return each.field.role; });
  };
  if (with_role(Role::usage) == known.end() || known.size() < 2) return std::nullopt;
  if (const auto date = with_role(Role::date);
      date != known.end() && with_role(Role::time) == known.end()) {
    date->field.role = Role::time;
  }
  columns.least_cells = std::ranges::max(known, {}, &Column::index).index + 1;
  return columns;
}

}  // namespace ccsim
