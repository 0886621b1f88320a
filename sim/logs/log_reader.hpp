#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/logs/log_input.hpp"
#include "sim/logs/record.hpp"
#include "sim/logs/time_estimator.hpp"

namespace ccsim {

/// Is told of each unreadable record: "FILE:LINE: skipped: WHY".
using OnSkip = std::function<void(const std::string& message)>;

/// The records of one log, in the order of the file.
class LogReader {
 public:
  static ccguard::Result<LogReader> open(ccguard::Host& host, const std::string& path);

  /// Nothing at the end. It is an error for the end to come before any record.
  ccguard::Result<std::optional<Record>> next(const OnSkip& on_skip);

 private:
  explicit LogReader(LogInput input) : input_{std::move(input)} {}

  /// Consumes a record, or else damage. Only the outer error ends the reading.
  ccguard::Result<ccguard::Result<Record>> take_record();

  LogInput input_;
  TimeEstimator times_;
  bool had_record_ = false;
};

}  // namespace ccsim
