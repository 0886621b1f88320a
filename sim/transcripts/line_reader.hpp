#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "guard/core/result.hpp"
#include "guard/host/host.hpp"

namespace ccsim {

/// Cuts files into lines, in one buffer that grows to the longest of them.
class LineReader {
 public:
  /// After each line come a NUL and at least this many bytes that may be read.
  static constexpr std::size_t padding = 64;

  struct Line {
    std::string_view text;
    std::size_t number = 0;
    bool is_whole = true;  ///< A last line with no closing brace is still being written.
  };

  ccguard::Result<> read(ccguard::Host& host, const std::string& path,
                         const std::function<void(const Line&)>& on_line);

 private:
  std::vector<char> buffer_;
};

}  // namespace ccsim
