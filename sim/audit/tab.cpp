#include "sim/audit/tab.hpp"

#include <algorithm>
#include <utility>

namespace ccsim {

void Tab::Period::rise_to(Percent usage) {
  used = std::max(used, usage);
  most_unexplained = std::max({most_unexplained, used - explained, explained - used});
}

/// Null for a period that is long over.
Tab::Period* Tab::period_of(const Reading& reading) {
  for (Period& period : periods_) {
    if (ccguard::same_period(period.resets_at, reading.resets_at)) return &period;
  }
  if (!periods_.empty() && reading.resets_at < periods_.back().resets_at) return nullptr;
  const Percent start = periods_.empty() ? reading.used : 0_pct;
  if (periods_.size() == 2) periods_.pop_front();
  return &periods_.emplace_back(Period{reading.resets_at, start, start});
}

void Tab::on_request(const PaidRequest& request, Window window, bool in_batch) {
  const Percent cost = request.cost[window];
  if (cost > 0_pct) costs_[request.chain.session] = cost;
  const Reading usage = request.usage[window].value_or(Reading{});
  Period* period = period_of(usage);
  if (period == nullptr) return;
  period->rise_to(usage.used + cost);
  const auto charge = [&](Spender& spender) { spender.paid = spender.paid + cost; };
  charge(period->spenders[request.chain.session]);
  if (in_batch) charge(period->spenders[batch]);
}

void Tab::on_arrival(const Arrival& arrival, Window window, bool in_batch, Duration slack) {
  const Reading reading = arrival.readings[window].value_or(Reading{});
  Period* period = period_of(reading);
  if (period == nullptr) return;
  period->rise_to(reading.used);
  if (arrival.clarity[window] == Clarity::doubtful) return;
  const Percent cost{costs_[arrival.chain.session].hundredths * arrival.priced};
  period->explained = period->explained + cost;
  period->rise_to(reading.used);
  const bool is_first = !std::exchange(period->has_reading, true);
  const auto tell = [&](Spender& spender) {
    Percent& sum = is_first ? spender.unsure : spender.priced;
    sum = sum + cost;
    if (arrival.at <= spender.snooze_ends) spender.snoozed_at = spender.priced;
  };
  tell(period->spenders[arrival.chain.session]);
  if (in_batch) tell(period->spenders[batch]);
  recent_.push_back({arrival.at, arrival.chain, cost});
  while (recent_.front().at + slack < arrival.at) recent_.pop_front();
}

void Tab::on_clear(int session) {
  for (Period& period : periods_) {
    Spender& spender = period.spenders[session];
    spender.unsure = spender.unsure + std::exchange(spender.priced, {});
    spender.paid = {};
  }
}

void Tab::on_snooze(int session, Instant ended) {
  for (Period& period : periods_) {
    Spender& spender = period.spenders[session];
    spender.snoozed_at = spender.priced;
    spender.snooze_ends = ended;
  }
}

void Tab::doubt() {
  for (Period& period : periods_) period.is_in_doubt = true;
}

Percent Tab::spent(int session, Instant resets_at) const {
  if (periods_.empty() || !ccguard::same_period(periods_.back().resets_at, resets_at)) return {};
  const auto found = periods_.back().spenders.find(session);
  return found == periods_.back().spenders.end() ? 0_pct : found->second.paid;
}

bool Tab::is_in_doubt() const {
  return periods_.back().is_in_doubt;
}

bool Tab::is_clearly_spent(int session, Percent budget, std::optional<Percent> more,
                           const Inquiry& inquiry) const {
  const Period& period = periods_.back();
  const Spender& spender = period.spenders.at(session);
  // A status line may give the price of an earlier period's responses.
  Percent known = std::min(spender.priced, spender.paid);
  for (const Priced& each : recent_) {
    const bool is_own = session == batch || each.chain.session == session;
    if (is_own && !inquiry.has_reached_chain(each.chain, each.at)) known = known - each.cost;
  }
  if (more) budget = std::max(budget, spender.snoozed_at + period.margin() + *more);
  return known >= budget + period.margin();
}

std::optional<Instant> Tab::may_have_spent(int session, Percent points, Instant now) const {
  for (const Period& period : periods_) {
    const auto found = period.spenders.find(session);
    const Spender spender = found == period.spenders.end() ? Spender{} : found->second;
    const Percent most = spender.priced + spender.unsure + period.margin();
    if (period.resets_at > now && (period.is_in_doubt || most >= points)) return period.resets_at;
  }
  return std::nullopt;
}

}  // namespace ccsim
