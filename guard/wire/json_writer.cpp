#include "guard/wire/json_writer.hpp"

#include "guard/wire/json.hpp"
#include "guard/wire/json_text.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {

void JsonWriter::write(Percent percent) {
  append(format_points(percent));
}

void JsonWriter::write(std::string_view text) {
  const std::size_t start = bytes_.size();
  append("\"");
  for (std::string_view rest = text;;) {
    const std::size_t plain = plain_ascii_size(rest);
    append(rest.substr(0, plain));
    if (plain == rest.size()) return append("\"");
    const std::size_t escape = escaped_characters.find(rest[plain]);
    if (escape == std::string_view::npos) break;
    append("\\");
    append(escape_letters.substr(escape, 1));
    rest.remove_prefix(plain + 1);
  }
  // The library knows the other escapes, and what is valid UTF-8.
  bytes_.resize(start);
  append(to_text(text));
}

void JsonWriter::write(const std::vector<std::string>& texts) {
  write_array(texts, [this](std::string_view text) { write(text); });
}

void JsonWriter::write(std::span<const Price> prices) {
  write_array(prices, [this](Price price) { write(price); });
}

}  // namespace ccguard
