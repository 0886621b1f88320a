#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

// The text between the quotes of a JSON string.
namespace ccguard {

/// How many bytes come before the first quote, backslash or control character, and if `ascii_only`
/// before the first that is not ASCII. Most of a payload is such text, so it looks at eight at a
/// time.
template <bool ascii_only = false>
[[gnu::always_inline]] inline std::size_t plain_text_size(std::string_view text) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  constexpr std::uint64_t top_bits = ones << 7;
  static_assert(std::endian::native == std::endian::little);
  std::size_t size = 0;
  for (std::uint64_t word = 0; size + sizeof word <= text.size(); size += sizeof word) {
    std::memcpy(&word, &text[size], sizeof word);
    // Each difference sets the top bit of the first ASCII byte that it looks for, and of none
    // before.
    const auto borrows =
        (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    const auto found = (ascii_only ? borrows | word : borrows & ~word) & top_bits;
    if (found != 0) return size + static_cast<std::size_t>(std::countr_zero(found) / 8);
  }
  const auto is_plain = [](unsigned char byte) {
    return byte >= ' ' && byte != '"' && byte != '\\' && (!ascii_only || byte < 0x80);
  };
  while (size < text.size() && is_plain(static_cast<unsigned char>(text[size]))) ++size;
  return size;
}

[[gnu::always_inline]] inline std::size_t plain_ascii_size(std::string_view text) {
  return plain_text_size<true>(text);
}

/// The characters that are written as a backslash and a letter, and the letter of each.
inline constexpr std::string_view escaped_characters = "\"\n\\\t\r\b\f";
inline constexpr std::string_view escape_letters = "\"n\\trbf";

/// What the text stands for, if it is ASCII and has no escapes but those.
std::optional<std::string> unescaped_ascii(std::string_view text);

inline constexpr std::size_t unicode_escape_size = std::string_view{"\\u0000"}.size();

enum class Surrogate : std::uint8_t { none, high, low };

/// Which half of a pair, if any, the escape at the start of `text` is.
Surrogate surrogate_at(std::string_view text);

/// With U+FFFD for each half of a pair that stands alone. The client cuts long text between the
/// halves of an emoji, and then writes the half as an escape. JavaScript reads that; parsers for
/// C++ refuse the whole payload.
std::string mend_lone_surrogates(std::string_view text);

}  // namespace ccguard
