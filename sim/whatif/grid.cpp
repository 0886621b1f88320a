#include "sim/whatif/grid.hpp"

#include <algorithm>

#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {
namespace {

using ccguard::failure;
using ccguard::Result;

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const auto end = std::min(text.find(separator, start), text.size());
    parts.push_back(ccguard::trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

/// As lengths of time, a plain number is exact to a thousandth, so the steps add up with no drift.
Result<> add_range(std::vector<std::string>& values, std::string_view range) {
  std::vector<ccguard::Duration> numbers;
  const auto parts = split(range, ':');
  for (const auto part : parts) {
    if (const auto number = ccguard::parse_span(part)) numbers.push_back(*number);
  }
  if (parts.size() != 3 || numbers.size() != 3 || numbers[0] > numbers[1] ||
      numbers[2].count() == 0) {
    return failure("\"{}\" is not a rising range FROM:TO:STEP, such as 60:95:5", range);
  }
  for (auto value = numbers[0]; value <= numbers[1] && values.size() <= max_grid_rows;
       value += numbers[2]) {
    values.push_back(fmt::format("{}", ccguard::in_seconds(value)));
  }
  return {};
}

}  // namespace

Result<std::vector<std::string>> parse_values(std::string_view text) {
  std::vector<std::string> values;
  for (const auto part : split(text, ',')) {
    if (part.find(':') == std::string_view::npos) {
      values.emplace_back(part);
    } else if (const auto added = add_range(values, part); !added) {
      return ccguard::error_of(added);
    }
  }
  if (values.size() > max_grid_rows) return failure("that is over {} values", max_grid_rows);
  return values;
}

Result<std::vector<ccguard::Settings>> with_each_value(const std::vector<ccguard::Settings>& grid,
                                                       std::string_view key,
                                                       std::string_view values) {
  const auto parsed = parse_values(values);
  if (!parsed) return ccguard::error_of(parsed);
  if (grid.size() * parsed->size() > max_grid_rows) {
    return failure("that makes over {} rows", max_grid_rows);
  }
  std::vector<ccguard::Settings> wider;
  for (const auto& settings : grid) {
    for (const auto& value : *parsed) {
      const auto set = ccguard::find_setting(key).value()->set(wider.emplace_back(settings), value,
                                                               ccguard::Origin::user);
      if (!set) return ccguard::error_of(set);
    }
  }
  return wider;
}

}  // namespace ccsim
