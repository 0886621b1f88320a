#include "sim/audit/causes.hpp"

#include <algorithm>

namespace ccsim {

void Causes::on_reading(Payer payer, Window window, const Reading& reading, bool is_doubtful) {
  auto& last = last_.at(static_cast<std::size_t>(payer))[window];
  const Percent before = last.value_or(reading.used);
  largest_rise_[window] = std::max(largest_rise_[window], reading.used - before);
  last = is_doubtful ? std::min(before, reading.used) : reading.used;

  const Period period{window, reading.resets_at};
  const auto known = std::ranges::find(highs_, period, &High::period);
  if (known == highs_.end()) return highs_.push_back({period, reading.used});
  known->used = std::max(known->used, reading.used);
}

void Causes::on_threshold(Window window, Percent threshold) {
  strictest_.set_threshold(window, std::min(threshold, strictest_.threshold(window)));
}

std::vector<Causes::Period> Causes::near(Percent margin, bool in_background, Instant now) const {
  std::vector<Period> found;
  for (const auto& [period, used] : highs_) {
    if (period.resets_at > now &&
        used + margin >=
            strictest_.usual_limit(period.window, period.resets_at, now, in_background)) {
      found.push_back(period);
    }
  }
  return found;
}

bool Causes::leaves_no_room(Period period, const Intervention& work, Instant now) const {
  if (!strictest_.is_released(period.window, period.resets_at, now) || work.is_beside_others) {
    return true;
  }
  // A request may cost as much as the largest rise, and a point that rounding has hidden.
  const Percent request = largest_rise_[period.window] + 1_pct;
  const Percent used = std::ranges::find(highs_, period, &High::period)->used;
  return used + std::max(request - 3_pct, 0_pct) >=
         strictest_.ceiling(period.window, period.resets_at, now, work.may_be_background);
}

bool Causes::has_release(Instant now) const {
  return std::ranges::any_of(highs_, [&](const High& each) {
    return strictest_.is_released(each.period.window, each.period.resets_at, now) &&
           now < each.period.resets_at;
  });
}

}  // namespace ccsim
