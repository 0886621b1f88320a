#pragma once

#include <string>

namespace cctask {

/// Plain text. It holds users' item names, so it may hold any bytes.
struct Notice {
  std::string subject;
  std::string body;
};

}  // namespace cctask
