#include "sim/audit/news.hpp"

#include <algorithm>
#include <ranges>

namespace ccsim {

void News::take(const Arrival& arrival, Window window, Duration slack) {
  const Clarity clarity = arrival.clarity[window];
  if (clarity == Clarity::repeat) return;
  const bool is_overtaken = arrival.serial < latest_serial_;
  const Heard heard{arrival.readings[window].value_or(Reading{}),
                    arrival.serial,
                    arrival.chain,
                    arrival.at,
                    arrival.requested_at,
                    clarity == Clarity::clear && arrival.at >= forgotten_until_ &&
                        (arrival.is_dated || !is_overtaken)};
  latest_serial_ = std::max(latest_serial_, arrival.serial);
  latest_request_ = std::max(latest_request_, arrival.requested_at);

  if (is_overtaken && arrival.is_dated) {
    // Its date gives it away, so it takes its place in the past.
    const auto later =
        std::ranges::find_if(heard_, [&](const Heard& each) { return each.serial > heard.serial; });
    if (later != heard_.end()) heard_.insert(later, heard);
  } else if (!heard.binds && !heard_.empty() && !heard_.back().binds) {
    Reading& least = heard_.back().reading;
    least = {std::min(least.used, heard.reading.used),
             std::min(least.resets_at, heard.reading.resets_at)};
  } else {
    heard_.push_back(heard);
  }

  const auto is_known_to_all = [&](const Heard& each) {
    return each.binds && each.at + slack <= arrival.at;
  };
  const auto latest_first = std::views::reverse(heard_);
  const auto known = std::ranges::find_if(latest_first, is_known_to_all);
  if (known != latest_first.end()) heard_.erase(heard_.begin(), std::prev(known.base()));
}

void News::forget(Instant until) {
  heard_.clear();
  forgotten_until_ = until;
}

std::optional<Excuse> News::excuse(const Inquiry& inquiry) const {
  Excuse excuse = Excuse::missing_reading;
  for (const Heard& each : std::views::reverse(heard_)) {
    if (each.reading.resets_at <= inquiry.at) break;
    if (excuse == Excuse::missing_reading) excuse = Excuse::stale_reading;
    if (!inquiry.shows_over(each.reading)) break;
    if (!each.binds) {
      if (excuse != Excuse::in_flight) excuse = Excuse::missing_reading;
    } else if (!inquiry.has_reached_chain(each.chain, each.at)) {
      excuse = Excuse::in_flight;
    } else if (inquiry.is_live(each.requested_at)) {
      return std::nullopt;
    }
  }
  return excuse;
}

}  // namespace ccsim
