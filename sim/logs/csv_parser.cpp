#include "sim/logs/csv_parser.hpp"

#include <algorithm>
#include <utility>

#include "guard/wire/text.hpp"

namespace ccsim {

CsvParser::CsvParser(char separator) {
  csv_init(&parser_, 0);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
}

std::optional<CsvRow> CsvParser::feed(std::string_view bytes) {
  const auto end_cell = [](void* text, std::size_t size, void* self) {
    static_cast<CsvParser*>(self)->cells_.emplace_back(
        ccguard::trimmed({static_cast<const char*>(text), size}));
  };
  const auto end_row = [](int /*line_end*/, void* self) {
    static_cast<CsvParser*>(self)->row_ended_ = true;
  };
  if (bytes.empty()) {
    csv_fini(&parser_, end_cell, end_row, this);
  } else {
    csv_parse(&parser_, bytes.data(), bytes.size(), end_cell, end_row, this);
  }
  if (!std::exchange(row_ended_, false)) return std::nullopt;
  return std::exchange(cells_, {});
}

std::string_view first_line(std::string_view text) {
  const auto end =
      std::ranges::find_if(text, [](char byte) { return byte == '\n' || byte == '\r'; });
  return text.substr(0, static_cast<std::size_t>(end - text.begin()) + 1);
}

}  // namespace ccsim
