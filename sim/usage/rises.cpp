#include "sim/usage/rises.hpp"

#include <algorithm>

namespace ccsim {
using namespace ccguard;
namespace {

/// A smaller fall is noise, or a slow response that tells of an earlier moment. The way back up
/// from it is nobody's spending.
constexpr Percent least_real_fall = 6_pct;

}  // namespace

void RiseFinder::add(const Record& record) {
  Readings& last = last_shown_[record.report.session_id];
  for (const Window window : plan_windows) {
    const auto& reading = record.report.readings[window];
    if (!reading || reading == last[window] || !is_open(window, *reading, record.at)) continue;
    auto& sightings = sightings_[window];
    sightings.push_back({record.at, sightings.size(), *reading, last[window].has_value()});
    last[window] = reading;
  }
}

WindowRises RiseFinder::rises_of(Window window) {
  std::ranges::sort(sightings_[window], {},
                    [](const Sighting& each) { return std::pair{each.at, each.place}; });
  WindowRises found;
  std::vector<Reading> peaks;  // Of the periods that are open.
  for (const Sighting& sighting : sightings_[window]) {
    const Reading& reading = sighting.reading;
    found.latest_reset = reading.resets_at;
    const auto is_its_own = [&](const Reading& peak) {
      return same_period(peak.resets_at, reading.resets_at);
    };
    std::erase_if(peaks, [&](const Reading& peak) {
      return peak.resets_at <= sighting.at && !is_its_own(peak);
    });
    auto peak = std::ranges::find_if(peaks, is_its_own);
    const bool is_first = peak == peaks.end();
    if (is_first) {
      // Beside an open period, what a first reading shows may have been counted already.
      const bool overlaps = !peaks.empty();
      found.periods_overlap |= overlaps;
      peak = peaks.insert(peak, {overlaps ? reading.used : Percent{}, reading.resets_at});
    }
    const Percent change = reading.used - peak->used;
    if (change > Percent{}) {
      found.rises.push_back(
          {sighting.at, reading.resets_at - period_lengths[window], change.points(), is_first});
    }
    if (change > Percent{} || (sighting.is_fresh && change + least_real_fall <= Percent{})) {
      peak->used = reading.used;
    }
  }
  return found;
}

}  // namespace ccsim
