#include "sim/audit/ways_out.hpp"

#include <algorithm>

namespace ccsim {
namespace {

constexpr Instant for_ever = Instant::max();

/// A reset may be named this much later, and still be the same.
constexpr Duration reset_jitter = 1min;

}  // namespace

WaysOut::WaysOut(const GuardPlan& plan, Duration slack) : settings_{plan}, slack_{slack} {
  for (const Window window : all_windows) lifts_[window].least_threshold = plan.threshold(window);
  Percent& weekly = lifts_[Window::seven_day].least_threshold;
  weekly = std::min(weekly, plan.pace.value_or(weekly));
}

/// A snooze lifts only what some reading has shown to be in the way, or what is lifted already.
void WaysOut::apply_snooze(Window window, Instant at, Duration skew) {
  Lift& lift = lifts_[window];
  if (!snooze_ || !lift.peak || lift.peak->resets_at <= at + skew) return;
  const Incident& command = snooze_->incident;
  const Percent used = lift.peak->used;
  if (used < lift.least_threshold - settings_.headroom && !settings_.budget(window) &&
      !is_snoozed(window, at)) {
    return;
  }
  const auto lifts_in_full = [&](const Snooze& earlier) {
    return at < earlier.until && earlier.lifts_threshold && !earlier.command.points() &&
           (!earlier.command.session || earlier.command.session == command.session);
  };
  const Instant end = command.length > 0s ? snooze_->ended + command.length
                                          : lift.peak->resets_at - skew + reset_jitter;
  lift.snoozes.push_back({command, end + slack_,
                          command.points() || used >= lift.least_threshold ||
                              std::ranges::any_of(lift.snoozes, lifts_in_full),
                          command.points() ? used + command.percent : no_threshold});
}

void WaysOut::on_reading(Window window, const Reading& reading, Instant at, Duration skew) {
  auto& peak = lifts_[window].peak;
  // By either clock, since a wrong one may be put right.
  if (!peak || peak->resets_at <= std::min(at, at + skew)) peak = reading;
  peak = {std::max(peak->used, reading.used), std::max(peak->resets_at, reading.resets_at)};
  if (snooze_ && at < snooze_->ended) apply_snooze(window, at, skew);
}

void WaysOut::on_incident(const Incident& incident, Instant began, Instant ended, Duration skew) {
  const auto each_snooze = [this](auto change) {
    for (Lift& lift : lifts_.values) std::ranges::for_each(lift.snoozes, change);
  };
  switch (incident.act) {
    case Act::snooze:
      snooze_ = {incident, ended};
      for (const Window window : all_windows) apply_snooze(window, began, skew);
      if (began < disk_full_until_ && incident.is_for_all_work()) {
        const Instant end = ended + settings_.longest_lift(incident.length) + slack_;
        for (Lift& lift : lifts_.values) {
          lift.snoozes.push_back({.command = incident, .until = end, .is_unsaved = true});
        }
      }
      return;
    case Act::resume:
    case Act::forget:
      snooze_.reset();
      return each_snooze([&](Snooze& each) {
        if (incident.session && each.command.session != incident.session) return;
        each.until = std::min(each.until, ended + slack_);
      });
    case Act::off:
      off_until_ = for_ever;
      return;
    case Act::on:
      off_until_ = std::min(off_until_, ended + slack_);
      return;
    case Act::uninstall:
      settings_.installed = false;
      return;
    case Act::set_threshold: {
      Lift& lift = lifts_[incident.window];
      if (incident.percent < settings_.threshold(incident.window)) {
        lift.threshold_settles_at = ended + slack_;
      }
      lift.least_threshold = std::min(lift.least_threshold, incident.percent);
      return settings_.set_threshold(incident.window, incident.percent);
    }
    case Act::clock_jump:
      // A clock that goes back makes a snooze last longer, and may bring one back.
      return each_snooze(
          [&](Snooze& each) { each.until -= std::min(incident.length, Duration{}); });
    case Act::fill_disk:
      disk_full_until_ = ended + incident.length;
      return;
    case Act::sleep:
      if (began < disk_full_until_) disk_full_until_ += incident.length;
      return;
    default:
      return;
  }
}

bool WaysOut::is_off(Instant at) const {
  return !settings_.installed || settings_.mode == Mode::observe || at < off_until_;
}

bool WaysOut::is_snoozed(Window window, Instant at) const {
  return std::ranges::any_of(lifts_[window].snoozes,
                             [&](const Snooze& each) { return at < each.until; });
}

WaysOut::Leave WaysOut::leave_for(int session, Bar bar, Window window, Instant at) const {
  Leave leave;
  for (const Snooze& each : lifts_[window].snoozes) {
    const Incident& command = each.command;
    if (at >= each.until || command.session.value_or(session) != session) continue;
    if (bar == Bar::batch_budget && !each.is_unsaved) continue;
    if ((bar == Bar::threshold || bar == Bar::wall) && !each.lifts_threshold) continue;
    if (bar == Bar::budget && command.session && command.points()) {
      leave.more = std::max(leave.more, command.points());
    } else {
      leave.up_to = std::max(leave.up_to, each.up_to);
    }
  }
  return leave;
}

bool WaysOut::is_changing_threshold(Window window, Instant at) const {
  return at < lifts_[window].threshold_settles_at;
}

}  // namespace ccsim
