#include "sim/audit/attribution.hpp"

#include <algorithm>

namespace ccsim {

Attribution::Attribution(const Scenario& scenario, Duration slack)
    : scenario_{scenario}, slack_{slack}, sessions_(scenario.sessions.size()) {}

void Attribution::note_periods(const Arrival& arrival, Duration skew) {
  const Payer payer = scenario_.sessions[static_cast<std::size_t>(arrival.chain.session)].payer();
  for (const Window window : all_windows) {
    const auto& reading = arrival.readings[window];
    if (!reading) continue;
    if (!first_payer_) first_payer_ = payer;
    has_rivals_ |= payer != first_payer_;
    const Instant now = arrival.at + skew;
    if (reading->resets_at <= now) continue;
    Period& known = periods_.at(static_cast<std::size_t>(payer))[window];
    const bool is_same = ccguard::same_period(known.resets_at, reading->resets_at);
    if (is_same && !known.is_forgotten) continue;
    if (!is_same) {
      replaced_until_ = std::max(replaced_until_, known.resets_at);
      if (known.resets_at > now) has_rivals_ = is_muddled_ = true;
    }
    known = {reading->resets_at};
    unsettled_until_ = std::max(unsettled_until_, arrival.at + slack_);
  }
}

void Attribution::on_arrival(const Arrival& arrival, Duration skew) {
  Session& session = sessions_.at(static_cast<std::size_t>(arrival.chain.session));
  note_periods(arrival, skew);
  const auto count = [&](Clarity clarity) {
    return std::ranges::count(arrival.clarity.values, clarity);
  };
  const bool has_limits = arrival.readings != Readings{};
  session.had_response = true;
  if (count(Clarity::doubtful) > 0) return unsettle(arrival.at);
  if (has_limits && !session.first_limits) session.first_limits = arrival;
  if (has_limits && count(Clarity::repeat) == 0) session.latest = arrival;
}

void Attribution::on_clear(int session) {
  Session& cleared = sessions_.at(static_cast<std::size_t>(session));
  cleared.first_limits = cleared.latest = std::nullopt;
  cleared.had_response = false;
}

void Attribution::unsettle(Instant until) {
  is_muddled_ = true;
  unsettled_until_ = std::max(unsettled_until_, until);
}

void Attribution::forget(Instant until, bool sessions_too) {
  unsettle(until);
  for (auto& periods : periods_) {
    for (Period& period : periods.values) period.is_forgotten = true;
  }
  if (!sessions_too) return;
  for (Session& session : sessions_) session.first_limits.reset();
}

void Attribution::on_clock_set(Instant to) {
  has_rivals_ |= to < replaced_until_;
}

bool Attribution::is_known(const Inquiry& inquiry) const {
  const auto place = static_cast<std::size_t>(inquiry.chain.session);
  const Session& session = sessions_.at(place);
  const auto has_come = [&](const std::optional<Arrival>& arrival) {
    return arrival && inquiry.has_reached_chain(arrival->chain, arrival->at);
  };
  // A key in the environment, or a response with no limits, suggests that no plan pays.
  const Credential credential = scenario_.sessions[place].credential;
  const bool shows_a_key =
      credential == Credential::declined_key || credential == Credential::gateway;
  if ((shows_a_key || (session.had_response && !session.first_limits)) &&
      !has_come(session.first_limits)) {
    return false;
  }
  if (!has_rivals_) return true;

  // A new reset may be another login's, or this one's, moved. Only a later response tells.
  const auto& own = session.latest;
  if (!own || !has_come(own)) return false;
  if (std::min(own->requested_at, own->at - own->greatest_age) <= unsettled_until_) return false;
  if (!is_muddled_) return true;
  const auto& reading = own->readings[inquiry.window];
  return reading && inquiry.shows_over(*reading) && inquiry.is_live(own->requested_at);
}

}  // namespace ccsim
