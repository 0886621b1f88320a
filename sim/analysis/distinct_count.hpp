#pragma once

#include <cstddef>
#include <set>
#include <string_view>

namespace ccsim {

/// Counts distinct names in bounded memory. Past `exact_limit` it estimates, to about 1%, from how
/// closely the smallest hashes lie.
class DistinctCount {
 public:
  static constexpr std::size_t exact_limit = 10'000;

  void add(std::string_view name);
  [[nodiscard]] std::size_t count() const;

 private:
  std::set<std::size_t> smallest_hashes_;
};

}  // namespace ccsim
