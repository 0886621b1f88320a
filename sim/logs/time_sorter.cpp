#include "sim/logs/time_sorter.hpp"

#include <algorithm>

namespace ccsim {
using namespace ccguard;
namespace {

/// Sessions that append to one log overtake each other by less than this.
constexpr Duration usual_disorder = 1min;
constexpr std::size_t most_unsorted = 256;

Instant time_of_draft(const Draft& draft) {
  return draft.record.at;
}

}  // namespace

void TimeSorter::take(Draft&& draft) {
  const Instant at = draft.record.at;
  if (draft.record.at_estimated) {
    finish();
    pass_on(std::move(draft));
    return;
  }
  if (at < released_ || (!held_.empty() && at + usual_disorder < held_.back().record.at)) {
    assume(Assumption::out_of_order, draft);
    finish();
    released_ = at;
  }
  held_.insert(std::ranges::upper_bound(held_, at, {}, time_of_draft), std::move(draft));
  while (held_.size() > most_unsorted || held_.front().record.at + usual_disorder < at) {
    release_first();
  }
}

void TimeSorter::finish() {
  while (!held_.empty()) release_first();
}

void TimeSorter::release_first() {
  released_ = held_.front().record.at;
  pass_on(std::move(held_.front()));
  held_.pop_front();
}

}  // namespace ccsim
