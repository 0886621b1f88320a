#include "guard/wire/json_text.hpp"

#include <charconv>

namespace ccguard {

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
