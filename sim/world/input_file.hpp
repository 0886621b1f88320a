#pragma once

#include <string>

#include "guard/core/result.hpp"

namespace ccsim {

inline constexpr std::size_t max_input_bytes = 1 << 20;

/// A file that the user named, of `limit` bytes at most. It may be a pipe, which the guard's own
/// reader would not wait for.
ccguard::Result<std::string> read_input(const std::string& path,
                                        std::size_t limit = max_input_bytes);

/// For `map_error`: puts the file's name before the error.
inline auto in_file(const std::string& path) {
  return [path](const std::string& why) { return path + ": " + why; };
}

}  // namespace ccsim
