#include "sim/logs/time_estimator.hpp"

#include <algorithm>

#include "sim/logs/reading_span.hpp"

namespace ccsim {
using namespace ccguard;

void TimeEstimator::date(Record& record, std::optional<Instant> next) {
  auto& last = sightings_[record.report.session_id];
  if (record.at_estimated) {
    record.at = estimate(record.report, last);
    if (next >= previous_) record.at = std::min(record.at, *next);
  }
  last = Sighting{record.at, record.report.session_age, record.report.api_time};
  previous_ = record.at;
}

Instant TimeEstimator::estimate(const Report& report, const std::optional<Sighting>& last) const {
  Instant earliest = last ? last->at : Instant{};
  if (last && last->session_age && report.session_age > last->session_age) {
    earliest += *report.session_age - *last->session_age;
  }
  const auto period = span_of(report.readings);
  if (period) earliest = std::max(earliest, period->first);
  const Instant in_order = std::max(earliest, previous_);

  // An idle session goes on showing a period that has ended. News of one shows instead that the log
  // is out of order, or that an absurd record has carried the estimate off.
  const bool idle = last && report.api_time && report.api_time == last->api_time;
  if (!period || idle || in_order <= period->last) return in_order;
  return std::min(earliest, period->last);
}

}  // namespace ccsim
