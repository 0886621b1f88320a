#include "sim/replay/usage_series.hpp"

#include <algorithm>

namespace ccsim {

void UsageSeries::add(ccguard::Instant at, const ccguard::Reading& reading) {
  if (!samples_.empty()) {
    if (samples_.back().reading == reading) return;
    at = std::max(at, samples_.back().at);
  }
  samples_.push_back({at, reading});
  if (samples_.size() < most_samples) return;
  // To half, so that thinning is rare.
  for (thin(); samples_.size() > most_samples / 2; thin()) slot_ *= 2;
}

bool UsageSeries::thinned_together(const Sample& one, const Sample& other) const {
  // A slot this wide has not made room, so there are more periods than samples to spare.
  const bool too_many_periods = slot_ > std::chrono::days{2};
  const ccguard::Instant origin = samples_.front().at;
  return (one.at - origin) / slot_ == (other.at - origin) / slot_ &&
         (too_many_periods || ccguard::same_period(one.reading.resets_at, other.reading.resets_at));
}

void UsageSeries::thin() {
  // The first stays, as the slots are counted from it.
  std::vector<Sample> kept{samples_.front()};
  for (auto first = samples_.begin() + 1; first != samples_.end();) {
    const auto end = std::find_if_not(
        first, samples_.end(), [&](const Sample& each) { return thinned_together(*first, each); });
    const auto peak = std::ranges::max_element(
        first, end, {}, [](const Sample& each) { return each.reading.used; });
    kept.push_back(*peak);
    if (peak != end - 1) kept.push_back(*(end - 1));
    first = end;
  }
  samples_ = std::move(kept);
}

}  // namespace ccsim
