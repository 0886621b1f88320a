#include "guard/wire/json_text.hpp"

#include <charconv>

namespace ccguard {

std::optional<std::string> unescaped_ascii(std::string_view text) {
  std::string meant;
  meant.reserve(text.size());
  for (;;) {
    const std::size_t plain = plain_ascii_size(text);
    meant.append(text, 0, plain);
    if (plain == text.size()) return meant;
    if (text[plain] != '\\' || plain + 1 == text.size()) return std::nullopt;
    const std::size_t escape = escape_letters.find(text[plain + 1]);
    if (escape == std::string_view::npos) return std::nullopt;
    meant += escaped_characters[escape];
    text.remove_prefix(plain + 2);
  }
}

Surrogate surrogate_at(std::string_view text) {
  if (text.size() < unicode_escape_size || !text.starts_with("\\u")) return Surrogate::none;
  unsigned unit = 0;  // Fewer than four digits cannot reach a surrogate.
  std::from_chars(text.data() + 2, text.data() + unicode_escape_size, unit, 16);
  if (unit < 0xD800 || unit > 0xDFFF) return Surrogate::none;
  return unit < 0xDC00 ? Surrogate::high : Surrogate::low;
}

std::string mend_lone_surrogates(std::string_view text) {
  std::string mended{text};
  for (auto at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    const Surrogate half = surrogate_at(text.substr(at));
    if (half == Surrogate::high &&
        surrogate_at(text.substr(at + unicode_escape_size)) == Surrogate::low) {
      at += unicode_escape_size;
    } else if (half != Surrogate::none) {
      mended.replace(at, unicode_escape_size, "\\ufffd");
    }
  }
  return mended;
}

}  // namespace ccguard
