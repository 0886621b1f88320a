#pragma once

#include <optional>
#include <string_view>

namespace ccsim {

struct WrittenNumber {
  double value = 0;
  bool shortened = false;  ///< To a few digits and an exponent, as a spreadsheet does: 1.78E+09.
};

/// A number that is not negative, in any locale's spelling: "12.5", "12,5", "1.800.000.000",
/// "1 800 000 000", "1.25E+01". A lone comma or point is the decimal one, as no usage and no epoch
/// lies in the thousands.
std::optional<WrittenNumber> parse_written_number(std::string_view text);

}  // namespace ccsim
