#pragma once

#include <string>
#include <vector>

#include "guard/wire/json.hpp"

namespace ccsim {

/// To two decimals, and whole where it is.
ccguard::Json rounded(double value);

/// What `rounded` gives, rounded again, half up. A page does the same with the JSON.
std::string one_decimal(double value);

/// Indented, with each column aligned to the right. The cells are ASCII.
std::string aligned_table(const std::vector<std::vector<std::string>>& lines);

/// The same of a list of flat objects, under their keys.
std::string aligned_table_of(const ccguard::Json& rows);

/// A list of objects of one shape, with nested members as `outer_inner`. Nothing is quoted, so the
/// values must be numbers, nulls or plain words.
std::string csv_of(const ccguard::Json& rows);

}  // namespace ccsim
