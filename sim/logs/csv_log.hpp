#pragma once

#include <memory>
#include <optional>

#include "sim/logs/columns.hpp"
#include "sim/logs/log_input.hpp"
#include "sim/logs/record_format.hpp"

namespace ccsim {

/// A CSV log.
class CsvLog {
 public:
  /// Null unless a header comes before any JSON. If one does, the titles above it are consumed.
  static std::unique_ptr<CsvLog> find(LogInput& input);

  explicit CsvLog(char separator) : parser_{separator} {}

  /// Nothing at the end.
  ccguard::Result<std::optional<LogEntry>> next(LogInput& input, ValueReader& values);

 private:
  ccguard::Result<std::optional<CsvRow>> take_row(LogInput& input);
  [[nodiscard]] ccguard::Result<Fields> fields_of(const CsvRow& cells) const;

  CsvParser parser_;
  Columns columns_;
  std::size_t row_line_ = 0;
};

}  // namespace ccsim
