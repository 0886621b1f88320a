#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sim/logs/log_reader.hpp"

namespace ccsim {

/// The files of the sensor's own log, the older first. It is an error that there are none.
ccguard::Result<std::vector<std::string>> sensor_logs(ccguard::Host& host);

/// Is told, after the last record, one sentence for each kind of thing that was assumed.
using OnAssumption = std::function<void(const std::string& sentence)>;

/// Is told now and then what share of the files has been read. A pipe has no share.
using OnProgress = std::function<void(double share)>;

/// Streams files, folders and stdin as one history: each log in its own order, and interleaved by
/// time. An error may come after any record, and voids those before it.
ccguard::Result<> read_history(ccguard::Host& host, std::span<const std::string> paths,
                               const std::function<void(const Record&)>& on_record,
                               const OnSkip& on_skip, const OnAssumption& on_assumption = {},
                               const OnProgress& on_progress = {});

}  // namespace ccsim
