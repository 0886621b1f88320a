#include "sim/whatif/demand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "guard/core/logins.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

constexpr Duration five_hours = 5h;
constexpr Duration one_week = 168h;

/// A fall of more than this is the provider's doing. A smaller one is a slow response that came
/// after a later one, and the climb back from it is no new work.
constexpr Percent greatest_wobble = 5_pct;

}  // namespace

/// A reset may move, but then usage does not fall, and the other window's stays.
bool DemandReader::has_other_login(Instant now) const {
  int moved = 0;
  for (const Window window : plan_windows) {
    const auto& old = highest_[window];
    const auto& reading = account_.windows[window].reading;
    if (!old || !reading || old->resets_at <= now) continue;
    if (ccguard::same_period(old->resets_at, reading->resets_at)) continue;
    if (reading->used < old->used) return true;
    ++moved;
  }
  return moved == std::ssize(plan_windows);
}

/// What another login had used before we first saw it is no work of the log's.
void DemandReader::note_restart(Instant now) {
  const bool is_other_login = has_other_login(now);
  login_changes_ += is_other_login ? 1 : 0;
  Restart restart{now};
  for (const Window window : plan_windows) {
    const auto& reading = account_.windows[window].reading;
    auto& highest = highest_[window];
    if (!reading || !highest) continue;
    const auto is_of_period = [&](const Reading& each) {
      return ccguard::same_period(each.resets_at, reading->resets_at);
    };
    if (is_of_period(*highest)) {
      if (reading->used >= highest->used - greatest_wobble) continue;
      highest = *reading;
    } else if (is_other_login) {
      auto& left = left_[window];
      const auto known = std::ranges::find_if(left, is_of_period);
      const Percent before = known == left.end() ? reading->used : known->used;
      if (known == left.end() && window == Window::five_hour) ++demand_.five_hour_periods;
      std::erase_if(
          left, [&](const Reading& each) { return is_of_period(each) || each.resets_at <= now; });
      if (left.size() < ccguard::max_logins) left.push_back(*highest);
      highest = Reading{std::min(before, reading->used), reading->resets_at};
    } else {
      continue;
    }
    restart.readings[window] = highest;
  }
  if (restart.readings != Readings{}) demand_.restarts.push_back(restart);
}

Percent DemandReader::rise_of(Window window, const Reading& reading, Instant now) {
  auto& highest = highest_[window];
  const bool same_period = highest && ccguard::same_period(highest->resets_at, reading.resets_at);
  // A reset that moves while its period is open brings no new period.
  const bool goes_on =
      same_period || (highest && highest->resets_at > now && reading.used >= highest->used);
  const Percent before = goes_on ? highest->used : 0_pct;
  if (reading.used >= before) highest = reading;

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
    const auto restarts = demand_.restarts.size();
    note_restart(now);
    if (demand_.restarts.size() > restarts) demand_.end = now;  // Its work must follow it.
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
  if (login_changes_ > 0) {
    demand_.assumptions.push_back(fmt::format(
        "The login seems to change {} time{}, as other resets appear while the old ones are open. "
        "What a login had used before it appeared is not counted as your work.",
        login_changes_, login_changes_ == 1 ? "" : "s"));
  }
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
