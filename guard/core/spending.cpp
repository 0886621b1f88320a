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

/// A fall of which a rise leaves more than this was real, for the rest at least.
constexpr Percent longest_way_back = 10_pct;

/// Of a response, where none is known.
constexpr Price usual_price = 50'000'000;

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

std::size_t place_of_round(const Tally& tally, std::int64_t number) {
  return static_cast<std::size_t>(number) % tally.point_prices.size();
}

/// With all that the rounds before the open one have decided.
Share settled(const WindowState& state, const Share& share) {
  const Tally& tally = state.tally;
  Share result{.period = state.reading->resets_at, .round = tally.round.number};
  if (!same_period(share.period, result.period)) return result;
  if (share.round == result.round) return share;
  const auto age = result.round - share.round;
  const bool is_remembered = age > 0 && age < std::ssize(tally.point_prices);
  const Price point_price = is_remembered
                                ? tally.point_prices.at(place_of_round(tally, share.round))
                                : mean_point_price(tally);
  result.spent = std::min(share.spent + points_for(share.unsettled, point_price), max_usage);
  result.at_least = share.at_least;
  return result;
}

/// Zero until it has had a rise and a response.
Price point_price_in(const Round& round) {
  if (round.rise == Percent{} || round.price == 0) return 0;
  return std::max<Price>(round.price * 100 / round.rise.hundredths, 1);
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

/// A status line may show an old response as new, so the way back up from there is nobody's
/// spending. The mod dates its reports, so their falls are real.
Percent new_rise(Tally& tally, Percent change, bool is_dated) {
  if (change == Percent{}) return {};
  const Percent net = change - tally.fall;
  tally.fall = is_dated ? Percent{} : std::max(Percent{} - net, Percent{});
  if (change > Percent{}) tally.fall = std::min(tally.fall, longest_way_back);
  return net;
}

void end_round(Tally& tally) {
  tally.round = {.number = tally.round.number + 1};
}

void share_rise(Tally& tally, Percent rise, const Spending& spending) {
  Round& round = tally.round;
  round.rise = std::min(round.rise + rise, max_usage);
  tally.point_prices.at(place_of_round(tally, round.number)) = point_price_in(round);
  // With no prices to go by, who has shown a rise is the best evidence of who caused it.
  if (round.responses >= responses_a_round || spending.is_guess) end_round(tally);
  tally.unshared = 0;
  if (spending.is_one_response) tally.largest_rise = std::max(rise, tally.largest_rise - fading);
}

}  // namespace

Price price_of(const Tokens& tokens, std::string_view model) {
  const std::int64_t twentieths = (20 * tokens.input) + (100 * tokens.output) +
                                  (2 * tokens.cache_read) + (25 * tokens.cache_creation);
  return twentieths * input_token_price(model) / 20;
}

Price guessed_price(const Tally& tally) {
  if (tally.round.responses > 0) return tally.round.price / tally.round.responses;
  const Price point_price = mean_point_price(tally);
  return point_price > 0 ? (point_price / responses_a_round) + 1 : usual_price;
}

void note_spending(WindowState& state, const std::optional<StoredReading>& before, Share& share,
                   const Spending& spending) {
  Tally& tally = state.tally;
  const Percent used = state.reading->used;
  const auto each_payer = [&](const auto& change) {
    if (spending.price == 0) return;
    change(share);
    if (!spending.batch.empty()) change(share_of_batch(tally, spending.batch));
  };
  const auto charge = [&](Percent points, Price price) {
    each_payer([&](Share& payer) {
      payer = settled(state, payer);
      payer.spent = payer.spent + points;
      payer.unsettled += price;
    });
    tally.unshared += price;
    tally.round.price += price;
    tally.round.responses += price > 0 ? 1 : 0;
  };
  if (!before || !same_period(before->resets_at, state.reading->resets_at)) {
    // A period's first reading shows no rise, so only earlier periods can tell what it cost.
    tally.unshared = 0;
    tally.fall = {};
    end_round(tally);
    return charge(std::min(used, points_for(spending.price, mean_point_price(tally))), 0);
  }
  charge({}, spending.price);
  const Percent rise = new_rise(tally, used - before->used, spending.is_one_response);
  const bool ends_silence = spending.asked_at > before->observed_at + long_silence;
  // Amid responses, a rise that none has paid for may come of one that is in flight.
  if (rise > Percent{} && (!ends_silence || tally.unshared > 0)) {
    share_rise(tally, ends_silence ? std::min(rise, explicable(tally)) : rise, spending);
  }
  // Or a session that has been stopped would go on when others' responses thin its share out.
  each_payer([&](Share& payer) { payer.at_least = spent_of(state, payer); });
}

Percent spent_of(const WindowState& state, const Share& share) {
  const Round& round = state.tally.round;
  const Share own = settled(state, share);
  const Percent of_round = std::min(points_for(own.unsettled, point_price_in(round)), round.rise);
  return std::min(std::max(own.spent + of_round, own.at_least), state.reading->used);
}

Percent spent_by_batch(const WindowState& state, std::string_view name) {
  const auto found = std::ranges::find(state.tally.batches, name, &BatchShare::name);
  return found == state.tally.batches.end() ? Percent{} : spent_of(state, found->share);
}

}  // namespace ccguard
