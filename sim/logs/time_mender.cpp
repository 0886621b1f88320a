#include "sim/logs/time_mender.hpp"

#include "sim/logs/reading_span.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

constexpr std::size_t neighbours_ahead = 2;

/// A wrong date is at least this far off, even from the end of a 5-hour period.
constexpr Duration far_off = 12h;

/// The last record has none after it to belie it, so only a gap like this does.
constexpr Duration unlikely_last_gap = std::chrono::days{180};

Duration misfit_of(const Record& record) {
  const auto span = span_of(record.report.readings);
  return span && !record.at_estimated ? span->distance_to(record.at) : 0s;
}

}  // namespace

void TimeMender::take(Draft&& draft) {
  held_.push_back(std::move(draft));
  if (held_.size() > neighbours_ahead) release_first();
}

void TimeMender::finish() {
  while (!held_.empty()) release_first();
}

void TimeMender::release_first() {
  Draft& draft = held_.front();
  Record& record = draft.record;
  if (record.at_estimated) {
    assume(Assumption::estimated_time, draft);
  } else if (is_belied_by_its_reset()) {
    assume(Assumption::wrong_time, draft);
    record.at_estimated = true;
  } else if (is_ahead_of_its_neighbours()) {
    assume(Assumption::stray_time, draft);
    held_.pop_front();
    return;
  } else {
    if (misfit_of(record) > usual_clock_error) assume(Assumption::misfit_time, draft);
    previous_ = record.at;
  }
  estimator_.date(record, given_time(1));
  pass_on(std::move(draft));
  held_.pop_front();
}

std::optional<Instant> TimeMender::given_time(std::size_t index) const {
  if (index >= held_.size() || held_[index].record.at_estimated) return std::nullopt;
  return held_[index].record.at;
}

bool TimeMender::is_belied_by_its_reset() const {
  const Record& record = held_.front().record;
  if (misfit_of(record) < far_off) return false;
  const auto next = given_time(1);
  if (next && misfit_of(held_[1].record) > usual_clock_error) return false;
  const ReadingSpan span = *span_of(record.report.readings);
  if (record.at < span.first) return previous_ || next;
  // Or else it is an old reading, which a logger has repeated.
  return previous_ ? previous_ <= span.last : next && next < record.at;
}

bool TimeMender::is_ahead_of_its_neighbours() const {
  const Record& record = held_.front().record;
  const bool is_borne_out = record.report.readings[Window::five_hour] && misfit_of(record) == 0s;
  if (is_borne_out) return false;
  if (held_.size() == 1) {
    return previous_ && record.at > *previous_ + unlikely_last_gap && !record.has_usable_limits();
  }
  const auto next = given_time(1);
  if (!next || *next + far_off > record.at) return false;
  const auto after_next = given_time(2);
  return previous_ ? previous_ <= next : after_next >= next;
}

}  // namespace ccsim
