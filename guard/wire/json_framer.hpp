#pragma once

#include <cstddef>
#include <string_view>

#include "guard/core/result.hpp"

namespace ccguard {

inline constexpr std::size_t max_json_bytes = std::size_t{64} << 20;
inline constexpr int max_json_depth = 256;

/// Finds where a JSON object or array ends as its bytes arrive, and enforces the limits of size and
/// nesting before a parser sees it. It does not validate.
class JsonFramer {
 public:
  /// How many of `bytes` belong to the value: all of them, unless it ends there.
  Result<std::size_t> feed(std::string_view bytes);

  [[nodiscard]] bool complete() const { return complete_; }

 private:
  std::size_t size_ = 0;
  int depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool complete_ = false;
};

}  // namespace ccguard
