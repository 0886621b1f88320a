#pragma once

#include <string>
#include <vector>

#include "guard/core/result.hpp"
#include "guard/core/settings.hpp"

namespace ccsim {

inline constexpr std::size_t max_grid_rows = 2000;

/// The values of "60:95:5", "70,80,none" or a mix of both. A bound may have units, as "5m:1h:5m".
ccguard::Result<std::vector<std::string>> parse_values(std::string_view text);

/// Each of `grid` with each value of the setting `key`, as the guard itself reads that value.
ccguard::Result<std::vector<ccguard::Settings>> with_each_value(
    const std::vector<ccguard::Settings>& grid, std::string_view key, std::string_view values);

}  // namespace ccsim
