#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "sim/logs/assumptions.hpp"
#include "sim/logs/log_input.hpp"
#include "sim/logs/record.hpp"
#include "sim/logs/time_estimator.hpp"
#include "sim/logs/value_reader.hpp"

namespace ccsim {

class CsvLog;

/// Is told of each unreadable record: "FILE:LINE: skipped: WHY".
using OnSkip = std::function<void(const std::string& message)>;

/// The records of one log, in the order of the file.
class LogReader {
 public:
  LogReader(ccguard::Host& host, LogInput input, Assumptions& assumptions);
  ~LogReader();

  /// Nothing at the end.
  ccguard::Result<std::optional<Record>> next(const OnSkip& on_skip);

  [[nodiscard]] const std::string& name() const { return input_.name(); }

 private:
  void place_in_time(Record& record);

  LogInput input_;
  std::unique_ptr<CsvLog> csv_;  // Null for JSON.
  ValueReader values_;
  TimeEstimator times_;
  ccguard::Instant last_given_time_;
};

}  // namespace ccsim
