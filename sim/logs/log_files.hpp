#pragma once

#include <span>
#include <string>
#include <vector>

#include "guard/host/host.hpp"
#include "sim/logs/assumptions.hpp"

namespace ccsim {

struct LogFile {
  std::string path;
  bool from_folder = false;  ///< Then only its name suggests that it is a log.
};

/// Each of `paths`, with the likely logs at any depth of a folder in its place. None comes twice.
std::vector<LogFile> find_log_files(ccguard::Host& host, std::span<const std::string> paths,
                                    Assumptions& assumptions);

}  // namespace ccsim
