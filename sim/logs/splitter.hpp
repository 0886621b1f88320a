#pragma once

#include <optional>

#include "sim/logs/log_input.hpp"
#include "sim/logs/record_format.hpp"

namespace ccsim {

/// Consumes the next object of a JSON log, or else the next stretch of damage. Objects may be on
/// one line or many, after a time or in an array. Nothing at the end.
ccguard::Result<std::optional<LogEntry>> next_json_entry(LogInput& input);

}  // namespace ccsim
