#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "guard/core/result.hpp"

namespace ccguard {

inline constexpr std::size_t max_json_bytes = std::size_t{64} << 20;
inline constexpr int max_json_depth = 256;

/// How many bytes come before the first quote, backslash or control character. Most of a payload is
/// such text, so it looks at eight at a time.
inline std::size_t plain_text_size(std::string_view text) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  // Sets the top bit of the first byte that is less than `limit`, and of none before it.
  const auto below = [](std::uint64_t word, unsigned limit) {
    return (word - ones * limit) & ~word & ones << 7;
  };
  static_assert(std::endian::native == std::endian::little);
  std::size_t size = 0;
  for (std::uint64_t word = 0; size + sizeof word <= text.size(); size += sizeof word) {
    std::memcpy(&word, &text[size], sizeof word);
    const auto found =
        below(word, ' ') | below(word ^ ones * '"', 1) | below(word ^ ones * '\\', 1);
    if (found != 0) return size + static_cast<std::size_t>(std::countr_zero(found) / 8);
  }
  const auto is_plain = [](unsigned char byte) {
    return byte >= ' ' && byte != '"' && byte != '\\';
  };
  while (size < text.size() && is_plain(static_cast<unsigned char>(text[size]))) ++size;
  return size;
}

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
