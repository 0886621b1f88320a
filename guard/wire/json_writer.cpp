#include "guard/wire/json_writer.hpp"

#include "guard/wire/json.hpp"
#include "guard/wire/json_text.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {

void JsonWriter::write(Percent percent) {
  append(format_points(percent));
}

void JsonWriter::write(std::string_view text) {
  if (plain_ascii_size(text) < text.size()) return append(to_text(text));
  bytes_.push_back('"');
  append(text);
  bytes_.push_back('"');
}

void JsonWriter::write(const std::vector<std::string>& texts) {
  write_array(texts, [this](std::string_view text) { write(text); });
}

void JsonWriter::write(std::span<const Price> prices) {
  write_array(prices, [this](Price price) { write(price); });
}

}  // namespace ccguard
