#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "sim/logs/assumptions.hpp"
#include "sim/logs/log_input.hpp"
#include "sim/logs/record.hpp"
#include "sim/logs/value_reader.hpp"

namespace ccsim {

class CsvLog;
class JsonLog;

/// Is told of each unreadable record: "FILE:LINE: skipped: WHY".
using OnSkip = std::function<void(const std::string& message)>;

/// The records of one log, in the order of the file but for those that overtook each other.
class LogReader {
 public:
  LogReader(ccguard::Host& host, LogInput input, Assumptions& assumptions);
  ~LogReader();

  /// Nothing at the end.
  ccguard::Result<std::optional<Record>> next(const OnSkip& on_skip);

  [[nodiscard]] const std::string& name() const { return input_.name(); }
  [[nodiscard]] std::size_t bytes_read() const { return input_.bytes_read(); }

 private:
  class Stages;

  ccguard::Result<> take_entry(const OnSkip& on_skip);

  LogInput input_;
  std::unique_ptr<CsvLog> csv_;  // One of these two is null.
  std::unique_ptr<JsonLog> json_;
  ValueReader values_;
  std::unique_ptr<Stages> stages_;
  ccguard::Instant last_given_time_;
  bool ended_ = false;
};

}  // namespace ccsim
