#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace ccsim {

/// The least value that `share` of them are at or under. Zero if there are none.
template <class T>
T quantile(std::vector<T> values, double share) {
  if (values.empty()) return T{};
  // The small term keeps float noise in the product from costing a rank.
  const auto rank = std::max(std::ceil(share * static_cast<double>(values.size()) - 1e-9), 1.0);
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

}  // namespace ccsim
