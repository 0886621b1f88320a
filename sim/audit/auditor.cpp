#include "sim/audit/auditor.hpp"

#include <fmt/format.h>

#include <utility>

#include "sim/audit/yields.hpp"

namespace ccsim {
namespace {

std::string title_of(Chain chain) {
  if (chain.agent == 0) return fmt::format("session {}", chain.session + 1);
  if (chain.agent < 0) return fmt::format("a side request of session {}", chain.session + 1);
  return fmt::format("agent {} of session {}", chain.agent, chain.session + 1);
}

}  // namespace

Auditor::Auditor(const Scenario& scenario, Duration slack, std::optional<Invariant> only)
    : scenario_{scenario},
      slack_{slack},
      only_{only},
      ways_out_{scenario.guard, slack},
      attribution_{scenario, slack} {}

Payer Auditor::payer_of(Chain chain) const {
  return scenario_.sessions.at(static_cast<std::size_t>(chain.session)).payer();
}

Auditor::Account& Auditor::account_of(Chain chain) {
  return accounts_.at(static_cast<std::size_t>(payer_of(chain)));
}

void Auditor::violate(Invariant invariant, std::string detail) {
  if (violation_ || only_.value_or(invariant) != invariant) return;
  violation_ = Violation{invariant, std::move(detail)};
}

std::optional<Excuse> Auditor::on_request(const PaidRequest& request) {
  // Each window that is over needs an excuse. The first one's is named.
  std::optional<Excuse> named;
  for (const Window window : all_windows) {
    const auto& usage = request.usage[window];
    if (!usage || !ways_out_.settings().is_over(window, *usage, request.at)) continue;
    const auto excuse = excuse_for(request, window);
    named = excuse ? named.value_or(*excuse) : excuse;
    if (excuse) continue;
    violate(
        Invariant::bounded_overshoot,
        fmt::format("{} went on with the {} at {}%, though a live reading had shown it over",
                    title_of(request.chain), window_traits[window].title, usage->used.points()));
    break;
  }
  count_traffic(request);
  if (named) ++excuses_.at(static_cast<std::size_t>(*named));
  return named;
}

std::optional<Excuse> Auditor::excuse_for(const PaidRequest& request, Window window) {
  if (ways_out_.is_off(request.at)) return Excuse::off;
  if (request.bypassed != Certainty::no) return Excuse::bypassed;
  if (ways_out_.is_snoozed(window, request.at)) return Excuse::snoozed;
  if (request.is_retry || ways_out_.is_changing_threshold(window, request.at)) {
    return Excuse::in_flight;
  }
  if (const auto excuse = excuse_by_news(request, window)) return excuse;
  if (!request.was_announced) return Excuse::unhooked;
  return request.met_fault ? std::optional{Excuse::missing_reading} : std::nullopt;
}

std::optional<Excuse> Auditor::excuse_by_news(const PaidRequest& request, Window window) {
  const Inquiry inquiry{ways_out_.settings(), window, request.chain, request.at, skew_, slack_};
  const auto excuse = account_of(request.chain).news[window].excuse(inquiry);
  if (excuse) return is_overtaking(request, window) ? Excuse::in_flight : *excuse;
  if (!attribution_.is_known(inquiry)) return Excuse::missing_reading;
  return std::nullopt;
}

/// Whether another chain has lately made a request whose response may not have come.
bool Auditor::is_overtaking(const PaidRequest& request, Window window) {
  const auto& [news, traffic] = account_of(request.chain);
  const auto other = traffic.chain == request.chain ? traffic.of_another_at : traffic.at;
  return other && *other >= news[window].latest_request() &&
         request.at <= *other + scenario_.account.slowest + slack_;
}

void Auditor::count_traffic(const PaidRequest& request) {
  Traffic& traffic = account_of(request.chain).traffic;
  if (traffic.chain != request.chain) traffic.of_another_at = traffic.at;
  traffic.chain = request.chain;
  traffic.at = request.at;
}

void Auditor::on_arrival(const Arrival& arrival) {
  Arrival taken = arrival;
  // Its date is by another clock than the machine has now.
  if (arrival.requested_at <= clock_jumped_at_) {
    taken.is_dated = false;
    for (Clarity& clarity : taken.clarity.values) {
      if (clarity == Clarity::clear) clarity = Clarity::doubtful;
    }
  }
  attribution_.on_arrival(taken, skew_);
  for (const Window window : all_windows) {
    const auto& reading = taken.readings[window];
    if (!reading) continue;
    ways_out_.on_reading(window, *reading, taken.at, skew_);
    if (!ccguard::is_open(window, *reading, taken.at + skew_)) continue;
    account_of(taken.chain).news[window].take(taken, window, slack_);
  }
}

void Auditor::on_incident(const Incident& incident, Instant began, Instant ended) {
  ways_out_.on_incident(incident, began, ended, skew_);
  const Act act = incident.act;
  const bool damages = act == Act::lose_state || act == Act::tear_state;
  if (!damages && act != Act::forget && act != Act::clock_jump) return;
  if (act == Act::clock_jump) {
    skew_ += incident.length;
    clock_jumped_at_ = ended;
    attribution_.on_clock_set(began + skew_);
  }
  attribution_.forget(ended, damages);
  for (Account& account : accounts_) {
    for (News& news : account.news.values) news.forget(ended);
  }
}

void Auditor::on_clear(int session) {
  attribution_.on_clear(session);
}

void Auditor::on_wait(const Wait& wait) {
  if (wait.was_told_why) return;
  violate(Invariant::told_why,
          fmt::format("session {} was kept back, and was not told why", wait.session + 1));
}

void Auditor::on_dropped_tool(std::string_view what) {
  violate(Invariant::paid_tools_run,
          fmt::format("a paid response called {}, which never ran", what));
}

bool Auditor::can_compare(const Outcome& guarded) const {
  return has_comparable_turn(scenario_, guarded);
}

void Auditor::on_end(const Outcome& guarded, const Outcome& unguarded) {
  if (auto difference = first_unlike_yield(scenario_, guarded, unguarded)) {
    violate(Invariant::same_results, std::move(*difference));
  }
}

}  // namespace ccsim
