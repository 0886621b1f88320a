#pragma once

#include <rapidjson/reader.h>

#include <string_view>

#include "guard/wire/json_text.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {

/// The stream that RapidJSON reads. It poses as one that decodes strings in place, and throws the
/// decoded bytes away. So the text stays as it is, a string of any length takes no memory, and the
/// handler is given each string and number as it is written.
class JsonSource {
 public:
  /// Sets `needs_decoding` on meeting a string that has an escape or is not ASCII.
  JsonSource(std::string_view text, bool& needs_decoding)
      : begin_{text.data()},
        at_{without_byte_order_mark(text).data()},
        end_{begin_ + text.size()},
        needs_decoding_{&needs_decoding} {}

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON names these.
  using Ch = char;
  [[nodiscard]] char Peek() const { return at_ == end_ ? '\0' : *at_; }
  char Take() { return at_ == end_ ? '\0' : *at_++; }
  [[nodiscard]] std::size_t Tell() const { return static_cast<std::size_t>(at_ - begin_); }
  [[nodiscard]] char* PutBegin() const { return const_cast<char*>(at_); }
  static void Put(char /*decoded*/) {}
  std::size_t PutEnd(const char* start) const { return static_cast<std::size_t>(at_ - start); }
  // NOLINTEND(readability-identifier-naming)

  /// Inside a string, moves to the next byte that the parser has to look at. It moves past escaped
  /// surrogates too, as the parser would refuse one that stands alone.
  [[gnu::always_inline]] void skip_text() {
    at_ += plain_ascii_size(rest());
    if (Peek() == '"') return;
    *needs_decoding_ = true;
    at_ += plain_text_size(rest());
    while (surrogate_at(rest()) != Surrogate::none) at_ += unicode_escape_size;
  }

 private:
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

  const char* begin_;
  const char* at_;
  const char* end_;
  bool* needs_decoding_;
};

/// RapidJSON calls it between any two tokens, where the client and we write no blank.
// NOLINTNEXTLINE(readability-identifier-naming)
[[gnu::always_inline]] inline void SkipWhitespace(JsonSource& source) {
  if (source.Peek() <= ' ') rapidjson::SkipWhitespace(source);
}

}  // namespace ccguard

/// It works on a copy, in registers, for the length of a token.
template <>
struct rapidjson::StreamTraits<ccguard::JsonSource> {
  static constexpr int copyOptimization = 1;  // NOLINT(readability-identifier-naming)
};

/// The hook by which RapidJSON speeds through strings in streams of its own.
template <>
template <>
// NOLINTNEXTLINE(readability-identifier-naming)
inline void rapidjson::Reader::ScanCopyUnescapedString(ccguard::JsonSource& is,
                                                       ccguard::JsonSource& /*os*/) {
  is.skip_text();
}
