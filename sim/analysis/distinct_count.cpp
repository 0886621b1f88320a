#include "sim/analysis/distinct_count.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>

namespace ccsim {

void DistinctCount::add(std::string_view name) {
  smallest_hashes_.insert(std::hash<std::string_view>{}(name));
  if (smallest_hashes_.size() > exact_limit + 1) smallest_hashes_.erase(*smallest_hashes_.rbegin());
}

std::size_t DistinctCount::count() const {
  if (smallest_hashes_.size() <= exact_limit) return smallest_hashes_.size();
  const double share =
      static_cast<double>(*smallest_hashes_.rbegin()) / static_cast<double>(SIZE_MAX);
  return std::max(smallest_hashes_.size(), static_cast<std::size_t>(exact_limit / share));
}

}  // namespace ccsim
