#include "sim/logs/written_number.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

namespace ccsim {
namespace {

/// A spreadsheet shows six digits before an exponent. A program that writes more has lost none.
constexpr std::size_t shortest_whole_mantissa = std::string_view{"1.2345678"}.size();

/// Gives "1234.5" for each way to group and to mark it.
std::string without_grouping(std::string text) {
  for (const std::string_view gap : {" ", "'", "\u00A0", "\u202F"}) {
    for (auto at = text.find(gap); at != std::string::npos; at = text.find(gap, at)) {
      text.erase(at, gap.size());
    }
  }
  const auto last = text.find_last_of(",.");
  if (last == std::string::npos) return text;
  const char mark = text[last];
  const char other_mark = mark == ',' ? '.' : ',';
  std::erase(text, std::ranges::count(text, mark) > 1 ? mark : other_mark);
  std::ranges::replace(text, ',', '.');
  return text;
}

}  // namespace

std::optional<WrittenNumber> parse_written_number(std::string_view text) {
  constexpr std::size_t longest = 64;
  if (text.size() > longest) return std::nullopt;
  const auto plain = without_grouping(std::string{text});
  if (plain.empty() || plain.find_first_not_of("0123456789.eE+-") != std::string::npos) {
    return std::nullopt;
  }
  char* end = nullptr;
  const double value = std::strtod(plain.c_str(), &end);
  if (*end != '\0' || value < 0 || !std::isfinite(value)) return std::nullopt;
  return WrittenNumber{value, plain.find_first_of("eE") < shortest_whole_mantissa};
}

}  // namespace ccsim
