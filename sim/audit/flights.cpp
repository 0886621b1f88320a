#include "sim/audit/flights.hpp"

#include <algorithm>

namespace ccsim {
namespace {

/// A request that has had no response for so long may be taken for lost.
constexpr Duration longest_flight = 5min;

}  // namespace

void Flights::on_request(const PaidRequest& request, Window window, bool is_released) {
  if (!request.is_in_loop) return;
  std::erase_if(flights_, [&](const Flight& each) {
    return each.chain == request.chain || each.at + longest_flight <= request.at;
  });
  const Percent cost = request.cost[window];
  flights_.push_back({request.chain, request.at, cost,
                      request.usage[window].value_or(Reading{}).used + cost,
                      is_released && !request.is_retry && !request.met_fault});
}

void Flights::on_arrival(const Arrival& arrival, Window window) {
  const auto& reading = arrival.readings[window];
  if (arrival.clarity[window] == Clarity::repeat) return;
  if (!reading || arrival.clarity[window] == Clarity::doubtful) return forget();
  const bool is_same = shown_ && ccguard::same_period(shown_->resets_at, reading->resets_at);
  if (is_same && reading->used <= shown_->used) return;
  const auto own = std::ranges::find(flights_, arrival.chain.session,
                                     [](const Flight& each) { return each.chain.session; });
  if (is_same && arrival.priced == 1 && own != flights_.end()) {
    known_cost_ = std::min(reading->used - shown_->used, whole_points(own->cost)) + 1_pct;
  }
  shown_ = reading;
}

bool Flights::foresee(const PaidRequest& request, Window window) const {
  if (!shown_ || !request.is_in_loop || request.cost[window] >= known_cost_) return false;
  const Percent unshown = shown_->used + 1_pct;
  Percent most = unshown;
  for (const Flight& each : flights_) {
    const bool counts = each.was_let_out && each.chain != request.chain &&
                        each.usage_after >= unshown && request.at < each.at + longest_flight &&
                        each.cost < known_cost_;
    if (counts) most = most + each.cost;
  }
  return request.usage[window].value_or(Reading{}).used < most;
}

}  // namespace ccsim
