#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "sim/usage/rises.hpp"

namespace ccsim {

/// Shares each rise of one window among the requests since the rise before, by their price. It
/// keeps a sum for each rise and payer, and nothing for each request.
class PointLedger {
 public:
  /// Where a payer's points are added up. Null for a request that takes its share unseen.
  using Payer = double*;

  explicit PointLedger(const std::vector<Rise>& rises);

  /// In any order. False if no rise follows the request in its period.
  bool charge(ccguard::Instant at, ccguard::Price price, Payer payer);

  /// Call it once. It pays out, and gives the points from `since` on that no request explains.
  double settle(ccguard::Instant since);

 private:
  struct Entry {
    Rise rise;
    double price = 0;
    std::vector<std::pair<Payer, double>> prices;
  };

  void join_echoes();
  [[nodiscard]] std::optional<double> usual_point_price(std::size_t least_rises) const;
  [[nodiscard]] double explained_points(std::size_t index, std::optional<double> point_price) const;

  std::vector<Entry> entries_;
};

}  // namespace ccsim
