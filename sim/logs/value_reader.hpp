#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "guard/host/host.hpp"
#include "guard/wire/json.hpp"
#include "sim/logs/assumptions.hpp"
#include "sim/logs/field_name.hpp"
#include "sim/logs/written_time.hpp"

namespace ccsim {

/// Reads the times and shares of one log, however they are spelled. It notes what it assumes, and
/// a value that could mean two things becomes its `status`.
class ValueReader {
 public:
  ValueReader(ccguard::Host& host, std::string log_name, Assumptions& assumptions)
      : host_{host}, log_name_{std::move(log_name)}, assumptions_{assumptions} {}

  /// Values from now on are of the record at `line`, which follows one at `previous`.
  void move_to(std::size_t line, ccguard::Instant previous);

  std::optional<ccguard::Instant> time(const ccguard::Json& value);
  std::optional<ccguard::Percent> usage(const ccguard::Json& value, Scale scale);
  void assume(Assumption assumption, std::string_view detail = {});

  /// How many of the times so far had no zone.
  [[nodiscard]] std::size_t local_times() const { return local_times_; }
  /// "FILE:LINE".
  [[nodiscard]] std::string place() const;
  [[nodiscard]] const ccguard::Result<>& status() const { return status_; }
  /// The doubt that only the whole log could have removed.
  [[nodiscard]] ccguard::Result<> final_status() const;

 private:
  std::optional<ccguard::Instant> time_in_text(const ccguard::Json& value);
  std::optional<WrittenTime> in_the_logs_order(const ccguard::Json& value);
  ccguard::Instant from_local(ccguard::Instant on_the_clock);
  [[nodiscard]] ccguard::Result<> ambiguous(const ccguard::Json& value, std::string_view why) const;

  ccguard::Host& host_;
  std::string log_name_;
  Assumptions& assumptions_;
  std::size_t line_ = 0;
  std::size_t local_times_ = 0;
  ccguard::Instant previous_;
  std::optional<DateOrder> date_order_;
  bool had_percentage_ = false;
  ccguard::Result<> scale_doubt_;
  ccguard::Result<> status_;
};

/// A value of a log for a message: as JSON, cut short, and safe to print.
std::string quoted_value(const ccguard::Json& value);

}  // namespace ccsim
