#pragma once

#include "guard/task/report/report.hpp"

namespace cctask {

/// How every such page begins, and no other file.
inline constexpr std::string_view report_page_start = "<!doctype html>\n<!-- cctask report -->\n";

/// One HTML file, which loads nothing.
std::string report_page(const TaskReport& report);

}  // namespace cctask
