#include "sim/logs/zone_finder.hpp"

#include <fmt/format.h>

#include "guard/wire/text.hpp"
#include "sim/logs/reading_span.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

constexpr std::size_t zone_sample_size = 10'000;
constexpr Duration widest_zone_gap = 26h;

/// Zero if the times fit as they are, or if no zone makes them fit.
Duration fitting_shift(const std::vector<Draft>& drafts) {
  Duration least = Duration::min();
  Duration most = Duration::max();
  Readings last;
  for (const Draft& draft : drafts) {
    const Readings& readings = draft.record.report.readings;
    const auto span = span_of(readings);
    if (!span || !draft.zone_in_doubt) continue;
    least = std::max(least, span->first - draft.record.at - usual_clock_error);
    // A logger may repeat a reading long after its reset.
    if (std::exchange(last, readings) == readings) continue;
    most = std::min(most, span->last - draft.record.at + usual_clock_error);
  }
  if (least <= 0s && most >= 0s) return 0s;

  // A 5-hour period opens with a message, so some record is close to its start. A week does not.
  const auto has_short_period = [](const Draft& draft) {
    return draft.record.report.readings[Window::five_hour].has_value();
  };
  if (std::ranges::none_of(drafts, has_short_period)) return 0s;
  using HalfHours = std::chrono::duration<std::int64_t, std::ratio<1800>>;
  using Quarters = std::chrono::duration<std::int64_t, std::ratio<900>>;
  for (const Duration shift : {Duration{std::chrono::ceil<HalfHours>(least)},
                               Duration{std::chrono::ceil<Quarters>(least)}}) {
    if (shift <= most && std::chrono::abs(shift) <= widest_zone_gap) return shift;
  }
  return 0s;
}

}  // namespace

void ZoneFinder::take(Draft&& draft) {
  if (shift_ || (held_.empty() && !draft.zone_in_doubt)) {
    release(std::move(draft));
    return;
  }
  held_.push_back(std::move(draft));
  if (held_.size() == zone_sample_size) finish();
}

void ZoneFinder::finish() {
  if (held_.empty()) return;
  shift_ = fitting_shift(held_);
  if (shift_ != 0s) {
    assume(Assumption::other_zone, held_.front(),
           fmt::format("{} {}", format_span(std::chrono::abs(*shift_)),
                       shift_ > 0s ? "later" : "earlier"));
  }
  for (Draft& draft : std::exchange(held_, {})) release(std::move(draft));
}

void ZoneFinder::release(Draft&& draft) {
  if (draft.zone_in_doubt) draft.record.at += shift_.value_or(0s);
  pass_on(std::move(draft));
}

}  // namespace ccsim
