#include "sim/check/reading_oracle.hpp"

#include <algorithm>
#include <utility>

namespace ccsim {
namespace {

/// The guard forgives a clock this far behind.
constexpr Duration clock_slack = 2s;

}  // namespace

void ReadingOracle::Possibilities::add(const Candidate& candidate) {
  const auto same = std::ranges::find(readings, candidate.reading, &Candidate::reading);
  if (same == readings.end()) return readings.push_back(candidate);
  same->taken_after = std::min(same->taken_after, candidate.taken_after);
  same->confirmed_after = std::min(same->confirmed_after, candidate.confirmed_after);
  same->confirmed_before = std::max(same->confirmed_before, candidate.confirmed_before);
}

ReadingOracle::Claim ReadingOracle::classify(const SensorCall& call, Window window,
                                             Instant now) const {
  using enum Claim::Kind;
  if (call.requested_at) {
    return {*call.requested_at >= windows_[window].last_news ? news : hearsay, *call.requested_at};
  }
  const SessionFacts& session = sessions_.at(call.session);
  const Shown& last = session.shown[window];
  const bool responded = session.api_time && call.api_time > *session.api_time;
  if (!last.sure) return {doubt};
  if (!last.reading) return {hearsay, responded ? Instant::max() : now - call.session_age};
  if (!responded && last.reading == call.legible(window)) return {repeat};
  if (session.surely_has_mod) return {hearsay, Instant::min()};
  return {call.response.serial > last.serial && !session.has_mod ? news : hearsay};
}

void ReadingOracle::weigh(Window window, const Reading& reading, Claim claim, Instant now,
                          bool faulted) {
  const Possibilities before = std::exchange(windows_[window], {.none = false});
  Possibilities& after = windows_[window];
  const bool is_repeat = claim.kind == Claim::Kind::repeat;
  after.last_news = is_repeat ? before.last_news : std::max(before.last_news, now);
  const Candidate taken{reading, now, now, now};

  if (before.none) {
    after.none = !claim.binds(faulted);
    if (!is_repeat) after.add(taken);
  }
  for (const Candidate& stored : before.readings) {
    add_successors(after, stored, taken, claim, faulted);
  }
}

/// Adds what may be stored after `taken` has been offered in place of `stored`.
void ReadingOracle::add_successors(Possibilities& after, const Candidate& stored,
                                   const Candidate& taken, Claim claim, bool faulted) {
  using enum Claim::Kind;
  const Instant now = taken.taken_after;
  const bool same_period = of_one_period(taken.reading, stored.reading);
  const Percent fall = stored.reading.used - taken.reading.used;
  if (same_period && fall >= 0_pct && fall <= 1_pct) {
    probes_.hit("one_point_noise", claim.kind == news && fall == 1_pct);
    after.add(
        {stored.reading, stored.taken_after, now - confirmation_slack, now + confirmation_slack});
    if (faulted) after.add(stored);
    return;
  }
  const bool raises =
      same_period ? fall < 0_pct : taken.reading.resets_at > stored.reading.resets_at;
  const bool may_be_newer = claim.kind != hearsay || claim.taken_after >= stored.taken_after;
  probes_.hit("idle_repeat_disagrees", claim.kind == repeat);
  probes_.hit("fresh_reading_lowers", claim.kind == news && !raises);
  probes_.hit("older_session_cannot_lower", !raises && !may_be_newer);
  if (claim.kind != repeat && (raises || may_be_newer)) after.add(taken);
  if (!claim.binds(faulted) || (claim.kind == hearsay && !raises)) after.add(stored);
}

void ReadingOracle::expire(Window window, Instant now, bool may_remain) {
  Possibilities& possible = windows_[window];
  const auto closed = [now](const Candidate& each) { return each.reading.resets_at <= now; };
  possible.none |= std::ranges::any_of(possible.readings, closed);
  if (!may_remain) std::erase_if(possible.readings, closed);
}

/// The first status line after `/clear` repeats the last one before it, and must count as a repeat.
void ReadingOracle::inherit(SessionFacts& session, const SensorCall& call, bool faulted) {
  const SessionFacts& cleared = sessions_[call.cleared_from.value_or(0)];
  for (const Window window : all_windows) {
    const Shown& before = cleared.shown[window];
    const bool repeats = call.api_time == 0s && before.reading == call.legible(window);
    if (repeats || !before.sure) session.shown[window] = before;
    if (faulted) session.shown[window].sure = false;
    probes_.hit("cleared_session_repeats", repeats && before.reading);
  }
}

void ReadingOracle::deliver(const SensorCall& call, Instant now, bool faulted) {
  SessionFacts& session = sessions_[call.session];
  if (call.cleared_from && !call.requested_at && !session.api_time) inherit(session, call, faulted);
  for (const Window window : all_windows) {
    expire(window, now, faulted);
    const auto reading = call.legible(window);
    session.surely_had_limits |= reading && !faulted;
    const bool counts = reading && reading->resets_at > now;
    if (counts) weigh(window, *reading, classify(call, window, now), now, faulted);
    if (call.requested_at) continue;
    if (counts) session.shown[window] = {true, call.response.serial, reading};
    if (faulted) session.shown[window].sure = false;
  }
  session.has_mod |= call.requested_at.has_value();
  session.surely_has_mod |= call.requested_at && !faulted;
  session.may_have_responded |= call.requested_at || call.api_time > 0s;
  if (!call.requested_at) session.api_time = call.api_time;
}

/// Say that a period ends at 13:00, and the clock jumps from 12:20 to 13:10. Another payer's report
/// then has the guard save its state, rightly without that period. When the clock is put back, no
/// guard has the reading any more.
void ReadingOracle::overhear(Instant now) {
  for (const Window window : all_windows) expire(window, now, /*may_remain=*/true);
}

void ReadingOracle::forget() {
  windows_ = {};
}

void ReadingOracle::damage() {
  for (auto& possible : windows_.values) possible.none = true;
  for (auto& [id, session] : sessions_) {
    session.surely_had_limits = session.surely_has_mod = false;
    for (auto& shown : session.shown.values) shown.sure = false;
  }
}

void ReadingOracle::clock_jumped() {
  for (auto& possible : windows_.values) {
    for (auto& candidate : possible.readings) candidate.taken_after = Instant::min();
  }
}

bool ReadingOracle::may_be_over(const Question& question) const {
  return std::ranges::any_of(windows_[question.window].readings, [&](const Candidate& each) {
    return question.may_be_over(each.reading) &&
           each.confirmed_before >= question.live_if_confirmed_since &&
           each.confirmed_after <= question.now + clock_slack;
  });
}

bool ReadingOracle::must_be_over(const Question& question) const {
  const Possibilities& possible = windows_[question.window];
  return !possible.none && std::ranges::all_of(possible.readings, [&](const Candidate& each) {
    return question.must_be_over(each.reading) &&
           each.confirmed_after >= question.live_if_confirmed_since &&
           each.confirmed_before <= question.now + clock_slack;
  });
}

Percent ReadingOracle::least_used(Window window) const {
  Percent least = no_threshold;
  for (const Candidate& each : windows_[window].readings) {
    least = std::min(least, each.reading.used);
  }
  return least;
}

bool ReadingOracle::surely_subscribed(int session) const {
  const auto found = sessions_.find(session);
  return found == sessions_.end() || found->second.surely_had_limits ||
         !found->second.may_have_responded;
}

bool ReadingOracle::surely_had_limits(int session) const {
  const auto found = sessions_.find(session);
  return found != sessions_.end() && found->second.surely_had_limits;
}

}  // namespace ccsim
