#include "sim/whatif/demand.hpp"

#include <algorithm>
#include <utility>

#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

constexpr Duration five_hours = 5h;
constexpr Duration one_week = 168h;

/// A fall of more than this is the provider's doing. A smaller one is a slow response that came
/// after a later one, and the climb back from it is no new work.
constexpr Percent greatest_wobble = 5_pct;

}  // namespace

Percent DemandReader::rise_of(Window window, const Reading& reading, Instant now) {
  auto& highest = highest_[window];
  const bool same_period = highest && ccguard::same_period(highest->resets_at, reading.resets_at);
  // A reset that moves while its period is open brings no new period.
  const bool goes_on =
      same_period || (highest && highest->resets_at > now && reading.used >= highest->used);
  const Percent before = goes_on ? highest->used : 0_pct;
  if (reading.used >= before || reading.used < before - greatest_wobble) highest = reading;

  if (window == Window::five_hour && !goes_on) {
    ++demand_.five_hour_periods;
    if (began_) {
      demand_.work.push_back({std::clamp(reading.resets_at - five_hours, demand_.end, now)});
    }
  }
  WindowPlan& plan =
      window == Window::five_hour ? demand_.account.five_hour : demand_.account.seven_day;
  if (!std::exchange(plan.exists, true)) {
    const Duration left = reading.resets_at - demand_.start;
    // What was spent before the log began is where the account stood, and no work of the log's.
    const bool open_at_start = window == Window::five_hour ? !began_ : left <= one_week;
    plan.resets_in = open_at_start ? left : (window == Window::five_hour ? -1s : left % one_week);
    if (open_at_start) plan.used = reading.used;
    return open_at_start ? 0_pct : reading.used;
  }
  return std::max(reading.used - before, 0_pct);
}

/// A rise over a long gap was many requests, so it is spread over the gap, point by point.
void DemandReader::add_work(const PerWindow<Percent>& rise, Instant from, Instant to) {
  const int most = std::max(rise[Window::five_hour], rise[Window::seven_day]).hundredths;
  if (most == 0) return;
  const int parts = to - demand_.end <= longest_step ? 1 : (most + 99) / 100;
  for (int part = 1; part <= parts; ++part) {
    Work work{from + (to - from) * part / parts};
    for (const Window window : plan_windows) {
      const int whole = rise[window].hundredths;
      work.cost[window] = {whole * part / parts - whole * (part - 1) / parts};
    }
    demand_.work.push_back(work);
  }
}

void DemandReader::take(const Record& record) {
  const bool changed =
      merge(account_, sessions_[record.report.session_id], record.report, record.at);
  if (!began_ && changed) demand_.start = demand_.end = record.at;
  const Instant now = std::max(record.at, demand_.end);
  if (changed) {
    PerWindow<Percent> rise;
    for (const Window window : plan_windows) {
      if (const auto& stored = account_.windows[window].reading) {
        rise[window] = rise_of(window, *stored, now);
      }
    }
    const Instant opened = demand_.work.empty() ? demand_.start : demand_.work.back().at;
    add_work(rise, std::max({demand_.end, opened, now - five_hours}), now);
    began_ = true;
  }
  demand_.end = now;
}

Demand DemandReader::finish() && {
  return std::move(demand_);
}

Demand week_of(const Demand& demand, Instant start) {
  Demand week{start,
              start + one_week,
              {.five_hour = {demand.account.five_hour.exists, 0_pct, -1s},
               .seven_day = {demand.account.seven_day.exists, 0_pct, one_week}}};
  week.work.assign(std::ranges::lower_bound(demand.work, week.start, {}, &Work::at),
                   std::ranges::lower_bound(demand.work, week.end, {}, &Work::at));
  return week;
}

}  // namespace ccsim
