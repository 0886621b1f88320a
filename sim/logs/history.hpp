#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sim/logs/log_reader.hpp"

namespace ccsim {

/// The files of the sensor's own log, the older first. It is an error that there are none.
ccguard::Result<std::vector<std::string>> sensor_logs(ccguard::Host& host);

/// Streams several logs as one history: each in its own order, and interleaved by time.
ccguard::Result<> read_history(ccguard::Host& host, std::span<const std::string> paths,
                               const std::function<void(const Record&)>& on_record,
                               const OnSkip& on_skip);

}  // namespace ccsim
