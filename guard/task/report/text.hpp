#pragma once

#include "guard/task/report/report.hpp"

namespace cctask {

/// For a terminal: the summary, what needs the reader, and then the rest.
std::string report_text(const TaskReport& report);

}  // namespace cctask
