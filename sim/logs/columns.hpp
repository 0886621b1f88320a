#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sim/logs/csv_parser.hpp"
#include "sim/logs/field_name.hpp"

namespace ccsim {

struct Column {
  std::size_t index = 0;
  Field field;
};

/// Where a table has what a record needs.
struct Columns {
  std::vector<Column> known;
  std::vector<std::string> left_out;
  std::size_t least_cells = 0;  ///< In a row that has all the known ones.
  std::size_t most_cells = 0;   ///< As in the header.
};

/// Nothing unless `cells` are a header: names for a usage and for something else that we read.
std::optional<Columns> columns_of(const CsvRow& cells);

}  // namespace ccsim
