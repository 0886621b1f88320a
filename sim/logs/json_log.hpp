#pragma once

#include <optional>
#include <vector>

#include "sim/logs/json_fields.hpp"
#include "sim/logs/log_input.hpp"
#include "sim/logs/value_reader.hpp"

namespace ccsim {

/// A JSON log. Its objects may be on one line or many, after a time or in an array.
class JsonLog {
 public:
  /// The next record, or else the next stretch of damage. Nothing at the end.
  ccguard::Result<std::optional<LogEntry>> next(LogInput& input, ValueReader& values);

 private:
  bool take_whole_line(LogInput& input);

  JsonFields parser_;
  std::vector<Fields> records_;  // Of the last object. Those not yet given, the next one last.
  std::size_t line_ = 0;
};

}  // namespace ccsim
