#include "sim/usage/point_ledger.hpp"

#include <algorithm>

namespace ccsim {
using namespace ccguard;
namespace {

/// A log's times are rounded down to it, so a reading can seem older than its own response.
constexpr Duration log_resolution = 1s;

/// A rise with no request of its own, so soon after another, comes of requests that were in flight.
constexpr Duration longest_echo = 30s;

/// With fewer rises the price of a point is not known, and any request explains any rise.
constexpr std::size_t least_priced_rises = 5;
/// The same for a period's first reading, which is far likelier to hold other spending.
constexpr std::size_t least_rises_for_first = 3;

/// Prices are a guess at how the provider weighs requests, so they may explain this many times
/// their usual points.
constexpr double price_leeway = 2;

}  // namespace

PointLedger::PointLedger(const std::vector<Rise>& rises) {
  entries_.reserve(rises.size());
  for (const Rise& rise : rises) entries_.push_back({rise});
}

bool PointLedger::charge(Instant at, Price price, Payer payer) {
  const auto entry = std::ranges::upper_bound(entries_, at - log_resolution, {},
                                              [](const Entry& each) { return each.rise.at; });
  if (entry == entries_.end() || at < entry->rise.period_start) return false;
  auto& prices = entry->prices;
  auto own = std::ranges::find(prices, payer, &std::pair<Payer, double>::first);
  if (own == prices.end()) own = prices.emplace(own, payer, 0);
  own->second += static_cast<double>(price);
  entry->price += static_cast<double>(price);
  return true;
}

void PointLedger::join_echoes() {
  Rise* last_paid = nullptr;
  for (Entry& entry : entries_) {
    if (entry.price > 0) {
      last_paid = &entry.rise;
    } else if (last_paid != nullptr && entry.rise.at <= last_paid->at + longest_echo) {
      last_paid->points += std::exchange(entry.rise.points, 0);
    }
  }
}

/// The median, so that rises which were partly spent elsewhere do not sway it.
std::optional<double> PointLedger::usual_point_price(std::size_t least_rises) const {
  std::vector<double> prices;
  for (const Entry& entry : entries_) {
    if (entry.price > 0) prices.push_back(entry.price / entry.rise.points);
  }
  if (prices.size() < least_rises) return std::nullopt;
  const auto middle = prices.begin() + (std::ssize(prices) / 2);
  std::ranges::nth_element(prices, middle);
  return *middle;
}

/// Readings are whole points, and lag or lead by a request. So what the requests of the rises on
/// either side have paid for, and those rises do not show, explains this one too.
double PointLedger::explained_points(std::size_t index, std::optional<double> point_price) const {
  const Entry& entry = entries_[index];
  if (entry.price == 0) return 0;
  if (!point_price) return entry.rise.points;
  const auto unshown = [&](std::size_t at) {
    if (at >= entries_.size()) return 0.0;
    return std::max((entries_[at].price / *point_price) - entries_[at].rise.points, 0.0);
  };
  const double usual = entry.price / *point_price;
  const double nearby = (index > 0 ? unshown(index - 1) : 0) + unshown(index + 1);
  return entry.rise.points <= price_leeway * (usual + nearby) ? entry.rise.points : usual;
}

double PointLedger::settle(Instant since) {
  join_echoes();
  const auto point_price = usual_point_price(least_priced_rises);
  const auto price_for_first = usual_point_price(least_rises_for_first);
  double elsewhere = 0;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    const double local =
        explained_points(index, entry.rise.is_first ? price_for_first : point_price);
    for (const auto& [payer, price] : entry.prices) {
      if (payer != nullptr) *payer += local * price / entry.price;
    }
    if (entry.rise.at >= since) elsewhere += entry.rise.points - local;
  }
  return elsewhere;
}

}  // namespace ccsim
