#include "sim/check/sightings.hpp"

#include <algorithm>

namespace ccsim {
namespace {

/// Longer than any clock jump, which could open a period again.
constexpr Duration period_memory = 168h;

bool garbles_reports(const Faults& faults) {
  return faults.missing_fields + faults.absurd_fields + faults.late_reports +
             faults.repeated_reports + faults.reordered_responses >
         0;
}

/// The window that is open at all times, and so names its payer.
const std::optional<Reading>& signature(const Readings& readings) {
  return readings[readings[Window::seven_day] ? Window::seven_day : Window::spend_limit];
}

}  // namespace

Sightings::Sightings(const Scenario& scenario)
    : scenario_{scenario}, is_orderly_{!garbles_reports(scenario.faults)} {}

bool Sightings::Period::is_over(const Question& question) const {
  return window == question.window && question.may_be_over(highest) &&
         shown_at + ReadingOracle::confirmation_slack >= question.live_if_confirmed_since;
}

std::optional<Instant> Sightings::note_response(const SensorCall& call, Instant now) {
  LastResponse& last = sessions_[call.session];
  std::optional<Instant> asked_at = call.requested_at;
  last.has_mod |= asked_at.has_value();
  if (!call.requested_at) {
    if (!last.has_mod && last.api_time && call.api_time > *last.api_time) {
      asked_at = now - (call.api_time - *last.api_time);
    }
    last.api_time = call.api_time;
    last.shown_serial = call.response.serial;
  }
  if (asked_at) {
    last.readings = call.response.readings;
    last.asked_at = asked_at;
    last.heard_at = now;
  }
  return asked_at;
}

bool Sightings::is_late_after_clear(const SensorCall& call) {
  return call.cleared_from && !call.requested_at && !sessions_[call.session].api_time &&
         sessions_[*call.cleared_from].shown_serial != call.response.serial;
}

void Sightings::note_period(Period shown, std::optional<Instant> asked_at, bool is_latest) {
  bool is_new = true;
  for (Period& known : periods_) {
    if (known.window != shown.window) continue;
    const bool same_reset = of_one_period(known.highest, shown.highest);
    if (known.payer != shown.payer) {
      if (same_reset && shown.window == Window::seven_day) disturb();
    } else if (same_reset) {
      is_new = false;
      known.highest = {std::max(known.highest.used, shown.highest.used),
                       std::max(known.highest.resets_at, shown.highest.resets_at)};
      known.shown_at = std::max(known.shown_at, shown.shown_at);
      // A status line may show a response long after it came. One from just before the move is
      // then to the letter what a second login would send. Say that a suggestion takes 9 s and is
      // answered at 12:00, a moved reset shows at 12:01, and the timer shows the old one at 12:02.
      // That reads as a request of 12:01:51, whatever other sessions have heard in between.
      if (known.rivalled_at && asked_at >= known.rivalled_at) disturb();
      known.serial = std::max(known.serial, shown.serial);
    } else if (known.highest.resets_at > shown.shown_at) {
      is_ambiguous_ = has_moved_ = true;
      if (shown.serial <= known.serial) continue;
      known.rivalled_at = known.rivalled_at.value_or(shown.shown_at);
      known.has_moved |= is_latest;
    }
  }
  if (!is_new) return;
  last_new_period_ = shown.shown_at;
  periods_.push_back(shown);
}

void Sightings::deliver(const SensorCall& call, Instant now, bool faulted) {
  if (faulted) disturb();
  std::erase_if(periods_,
                [now](const Period& each) { return each.highest.resets_at + period_memory < now; });
  const Payer payer =
      scenario_.sessions[static_cast<std::size_t>(place_of(scenario_, call.session))].payer();
  if (has_moved_ && is_late_after_clear(call)) disturb();
  const auto asked_at = note_response(call, now);
  const bool is_latest = asked_at >= last_news_;
  if (asked_at) last_news_ = now;
  for (const Window window : all_windows) {
    const auto reading = call.legible(window);
    if (!reading || reading->resets_at <= now) continue;
    if (!first_payer_) first_payer_ = payer;
    is_ambiguous_ |= payer != first_payer_;
    // Two logins' 5-hour periods may end on the same mark.
    const auto& lasting = signature(call.response.readings);
    if (!lasting || lasting->resets_at <= now) disturb();
    note_period({payer, window, *reading, now, call.response.serial}, asked_at, is_latest);
  }
}

std::optional<Payer> Sightings::sole_payer() const {
  if (is_ambiguous_) return std::nullopt;
  return first_payer_.value_or(Payer::first_login);
}

bool Sightings::has_shown(Payer payer) const {
  return std::ranges::count(periods_, payer, &Period::payer) > 0;
}

TimeBounds Sightings::open_resets(Window window, Instant now) const {
  std::optional<TimeBounds> resets;
  for (const Period& each : periods_) {
    const Instant reset = each.highest.resets_at;
    if (each.window != window || reset <= now) continue;
    const TimeBounds known = resets.value_or(TimeBounds{reset, reset});
    resets = {std::min(known.earliest, reset - period_jitter),
              std::max(known.latest, reset + period_jitter)};
  }
  return resets.value_or(TimeBounds{});
}

bool Sightings::is_placed(int session, Instant now) const {
  const auto found = sessions_.find(session);
  if (!is_orderly_ || found == sessions_.end()) return false;
  const auto& lasting = signature(found->second.readings);
  return lasting && lasting->resets_at > now;
}

bool Sightings::shows_over(const Question& question, std::optional<Payer> payer) const {
  return std::ranges::any_of(periods_, [&](const Period& each) {
    return each.payer == payer.value_or(each.payer) && each.is_over(question);
  });
}

bool Sightings::still_shows_over(const Question& question) const {
  return std::ranges::any_of(periods_, [&](const Period& each) {
    return !(each.has_moved && is_orderly_) && each.is_over(question);
  });
}

bool Sightings::has_just_heard_over(int session, const Question& question, Duration max_age) const {
  const auto found = sessions_.find(session);
  if (found == sessions_.end() || found->second.has_mod) return false;
  const auto& own = found->second.readings[question.window];
  return own && question.may_be_over(*own) && question.now <= found->second.heard_at + max_age;
}

bool Sightings::is_bound(int session, const Question& question) const {
  if (!is_placed(session, question.now)) return false;
  // A reset that is new may be this payer's, moved. Only a later response tells.
  const LastResponse& last = sessions_.at(session);
  if (last.asked_at < last_new_period_) return false;
  if (!has_moved_) return true;
  const auto& own = last.readings[question.window];
  return own && question.must_be_over(*own) && last.asked_at >= question.live_if_confirmed_since;
}

}  // namespace ccsim
