#include "guard/core/spending.hpp"

#include <algorithm>
#include <numeric>

namespace ccguard {
namespace {

/// After so long with no response, most of a rise may have been spent on another machine.
constexpr Duration long_silence = 5min;

/// Of such a rise, where the price of a point is not known yet.
constexpr Percent most_for_one_response = 5_pct;

/// At each smaller rise, so that one costly request is forgotten in time.
constexpr Percent fading{25};

Price input_token_price(std::string_view model) {
  if (model.find("haiku") != std::string_view::npos) return 1000;
  return model.find("sonnet") != std::string_view::npos ? 3000 : 5000;
}

/// Zero if `point_price` is, which stands for unknown.
Percent points_for(Price price, Price point_price) {
  if (point_price == 0) return {};
  const double points = static_cast<double>(price) / static_cast<double>(point_price);
  return Percent::of(std::min(points, max_usage.points()));
}

Price mean_point_price(const Tally& tally) {
  const auto& prices = tally.point_prices;
  const auto known = std::ssize(prices) - std::ranges::count(prices, 0);
  return known == 0 ? 0 : std::reduce(prices.begin(), prices.end()) / known;
}

std::size_t place_of_rise(const Tally& tally, std::int64_t rise) {
  return static_cast<std::size_t>(rise) % tally.point_prices.size();
}

/// With all that the rises so far have decided.
Share settled(const WindowState& state, const Share& share) {
  const Tally& tally = state.tally;
  Share result{.period = state.reading->resets_at, .rise = tally.rises};
  if (!same_period(share.period, result.period)) return result;
  if (share.rise == tally.rises) return share;
  const auto age = tally.rises - share.rise;
  const bool is_remembered = age > 0 && age <= std::ssize(tally.point_prices);
  const Price point_price = is_remembered ? tally.point_prices.at(place_of_rise(tally, share.rise))
                                          : mean_point_price(tally);
  result.spent = std::min(share.spent + points_for(share.unsettled, point_price), max_usage);
  return result;
}

Share& share_of_batch(Tally& tally, std::string_view name) {
  auto& batches = tally.batches;
  auto found = std::ranges::find(batches, name, &BatchShare::name);
  if (found == batches.end()) {
    if (batches.size() == max_batches) batches.pop_back();
    found = batches.insert(batches.end(), {std::string{name}});
  }
  std::rotate(batches.begin(), found, found + 1);
  return batches.front().share;
}

/// The most that the responses since the last rise can have spent.
Percent explicable(const Tally& tally) {
  const Price point_price = mean_point_price(tally);
  if (point_price == 0) return most_for_one_response;
  return 1_pct + points_for(2 * tally.unshared, point_price);
}

void share_rise(Tally& tally, Percent rise, bool is_one_response) {
  tally.point_prices.at(place_of_rise(tally, tally.rises++)) =
      std::max<Price>(tally.unshared * 100 / rise.hundredths, 1);
  tally.unshared = 0;
  if (is_one_response) tally.largest_rise = std::max(rise, tally.largest_rise - fading);
}

}  // namespace

Price price_of(const Tokens& tokens, std::string_view model) {
  const std::int64_t twentieths = (20 * tokens.input) + (100 * tokens.output) +
                                  (2 * tokens.cache_read) + (25 * tokens.cache_creation);
  return twentieths * input_token_price(model) / 20;
}

void note_spending(WindowState& state, const std::optional<StoredReading>& before, Share& share,
                   const Spending& spending) {
  Tally& tally = state.tally;
  const Percent used = state.reading->used;
  const auto charge = [&](Percent points, Price price) {
    if (points == Percent{} && price == 0) return;
    const auto add_to = [&](Share& payer) {
      payer = settled(state, payer);
      payer.spent = payer.spent + points;
      payer.unsettled += price;
    };
    add_to(share);
    if (!spending.batch.empty()) add_to(share_of_batch(tally, spending.batch));
    tally.unshared += price;
  };
  if (!before || !same_period(before->resets_at, state.reading->resets_at)) {
    // A period's first reading shows no rise, so only earlier periods can tell what it cost.
    tally.unshared = 0;
    return charge(std::min(used, points_for(spending.price, mean_point_price(tally))), 0);
  }
  charge({}, spending.price);
  if (used <= before->used || tally.unshared == 0) return;
  Percent rise = used - before->used;
  if (spending.asked_at > before->observed_at + long_silence) {
    rise = std::min(rise, explicable(tally));
  }
  share_rise(tally, rise, spending.is_one_response);
}

Percent spent_of(const WindowState& state, const Share& share) {
  return std::min(settled(state, share).spent, state.reading->used);
}

Percent spent_by_batch(const WindowState& state, std::string_view name) {
  const auto found = std::ranges::find(state.tally.batches, name, &BatchShare::name);
  return found == state.tally.batches.end() ? Percent{} : spent_of(state, found->share);
}

}  // namespace ccguard
