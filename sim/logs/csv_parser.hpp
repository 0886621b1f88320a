#pragma once

#include <csv.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ccsim {

using CsvRow = std::vector<std::string>;

/// libcsv, a row at a time.
class CsvParser {
 public:
  explicit CsvParser(char separator);
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  /// Takes one line at most, and gives the row that ends in it. No bytes mean the end of the input.
  std::optional<CsvRow> feed(std::string_view bytes);

 private:
  csv_parser parser_{};
  CsvRow cells_;
  bool row_ended_ = false;
};

/// Up to and with the first line end, of any system's kind.
std::string_view first_line(std::string_view text);

}  // namespace ccsim
