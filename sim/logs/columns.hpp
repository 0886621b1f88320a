#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "guard/core/window.hpp"
#include "sim/logs/csv_parser.hpp"

namespace ccsim {

struct Column {
  std::size_t index = 0;
  bool in_utc = false;
  bool is_fraction = false;
};

/// Where a table has what a record needs.
struct Columns {
  std::optional<Column> time;
  std::optional<Column> date;
  std::optional<Column> session;
  ccguard::PerWindow<std::optional<Column>> usage;
  ccguard::PerWindow<std::optional<Column>> reset;
  std::size_t known = 0;             ///< How many of the above there are.
  std::size_t least_cells = 0;       ///< In a row that has them all.
  std::size_t most_cells = 0;        ///< As in the header.
  std::vector<std::string> unclear;  ///< Names that speak of a window, but in unknown words.
};

/// Nothing unless `cells` are a header: names for a usage and for something else that we read.
/// Case, spacing and the order of words do not matter: "five_hour_pct", "Used % (5h)".
std::optional<Columns> columns_of(const CsvRow& cells);

}  // namespace ccsim
