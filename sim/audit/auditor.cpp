#include "sim/audit/auditor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "sim/audit/yields.hpp"

namespace ccsim {
namespace {

constexpr std::array all_bars{Bar::threshold, Bar::headroom, Bar::budget, Bar::batch_budget,
                              Bar::wall};
constexpr std::array budget_bars{Bar::budget, Bar::batch_budget};

int spender_for(int session, Bar bar) {
  return bar == Bar::budget ? session : Tab::batch;
}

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
      attribution_{scenario, slack},
      has_budget_{scenario.has_budget()},
      keeps_room_{has_budget_ || scenario.guard.headroom > 0_pct || scenario.guard.release ||
                  scenario.guard.wind_down},
      causes_{scenario.guard} {}

const SessionPlan& Auditor::plan_of(int session) const {
  return scenario_.sessions.at(static_cast<std::size_t>(session));
}

Payer Auditor::payer_of(Chain chain) const {
  return plan_of(chain.session).payer();
}

const Auditor::Account& Auditor::account_of(Chain chain) const {
  return accounts_.at(static_cast<std::size_t>(payer_of(chain)));
}

Auditor::Account& Auditor::account_of(Chain chain) {
  return accounts_.at(static_cast<std::size_t>(payer_of(chain)));
}

void Auditor::violate(Invariant invariant, std::string detail) {
  if (violation_ || only_.value_or(invariant) != invariant) return;
  violation_ = Violation{invariant, std::move(detail)};
}

std::optional<Percent> Auditor::budget_of(int session, Bar bar, Window window) const {
  if (bar == Bar::budget) return scenario_.guard.budget(window);
  return window == Window::seven_day ? plan_of(session).batch : std::nullopt;
}

/// By the ledger. The request must have a usage of the window.
bool Auditor::is_past(Bar bar, const PaidRequest& request, Window window) const {
  const GuardPlan& settings = ways_out_.settings();
  const Reading usage = request.usage[window].value_or(Reading{});
  if (bar == Bar::threshold) return settings.is_over(window, usage, request.at);
  if (bar == Bar::headroom) {
    return request.in_background && settings.headroom > 0_pct &&
           settings.is_over(window, usage, request.at, true);
  }
  if (bar == Bar::wall) {
    return settings.is_released(window, usage.resets_at, request.at) &&
           usage.used >= settings.usual_limit(window, usage.resets_at, request.at) &&
           usage.used + request.cost[window] >= 100_pct;
  }
  const int session = request.chain.session;
  const auto budget = budget_of(session, bar, window);
  const Tab& tab = account_of(request.chain).tabs[window];
  return budget && tab.spent(spender_for(session, bar), usage.resets_at) >= *budget + 1_pct;
}

std::optional<Excuse> Auditor::on_request(const PaidRequest& request) {
  // Each bar that it is past needs an excuse, in each window. The first one is named.
  std::optional<Excuse> named;
  bool is_excused = true;
  for (const Bar bar : std::span{all_bars}.first(keeps_room_ ? all_bars.size() : 1)) {
    for (const Window window : all_windows) {
      if (!request.usage[window] || !is_past(bar, request, window)) continue;
      const auto excuse = excuse_for(bar, request, window);
      if (!excuse) blame(bar, request, window);
      if (!named) named = excuse;
      is_excused &= excuse.has_value();
    }
  }
  count_traffic(request);
  if (keeps_room_) count_spending(request);
  if (!named || !is_excused) return std::nullopt;
  ++excuses_.at(static_cast<std::size_t>(*named));
  return named;
}

void Auditor::blame(Bar bar, const PaidRequest& request, Window window) {
  using enum Invariant;
  constexpr std::array<std::pair<Invariant, std::string_view>, all_bars.size()> faults{
      {{bounded_overshoot, "though a live reading had shown it over"},
       {headroom_kept, "and took the headroom for background work"},
       {budget_kept, "though it had spent its budget"},
       {budget_kept, "though its batch had spent its budget"},
       {release_stops_short, "and so a release has reached the wall"}}};
  const auto [invariant, words] = faults.at(static_cast<std::size_t>(bar));
  const auto detail = fmt::format("{} went on with the {} at {}%, {}", title_of(request.chain),
                                  window_traits[window].title,
                                  request.usage[window].value_or(Reading{}).used.points(), words);
  if (ways_out_.is_snoozed(window, request.at)) {
    violate(snooze_scope, detail + "; no snooze reaches that far");
  }
  violate(invariant, detail);
}

std::optional<Excuse> Auditor::excuse_for(Bar bar, const PaidRequest& request, Window window) {
  if (ways_out_.is_off(request.at)) return Excuse::off;
  if (request.bypassed != Certainty::no) return Excuse::bypassed;
  const auto [up_to, more] = ways_out_.leave_for(request.chain.session, bar, window, request.at);
  if (request.usage[window].value_or(Reading{}).used < up_to) return Excuse::snoozed;
  if (request.is_retry || ways_out_.is_changing_threshold(window, request.at)) {
    return Excuse::in_flight;
  }
  const Inquiry inquiry{
      ways_out_.settings(), window, request.chain, request.at, skew_, slack_, bar, up_to};
  if (const auto excuse = excuse_by_news(request, inquiry)) return excuse;
  if (!request.was_announced || (bar == Bar::headroom && !request.shows_background) ||
      (bar == Bar::wall && !request.has_mod)) {
    return Excuse::unhooked;
  }
  return request.met_fault ? Excuse::missing_reading : excuse_by_spending(request, inquiry, more);
}

std::optional<Excuse> Auditor::excuse_by_news(const PaidRequest& request, const Inquiry& inquiry) {
  const auto excuse = account_of(request.chain).news[inquiry.window].excuse(inquiry);
  if (excuse) return is_overtaking(request, inquiry.window) ? Excuse::in_flight : *excuse;
  if (!attribution_.is_known(inquiry)) return Excuse::missing_reading;
  return std::nullopt;
}

/// A budget and a release need more than the latest reading: they go by the rises between readings.
std::optional<Excuse> Auditor::excuse_by_spending(const PaidRequest& request,
                                                  const Inquiry& inquiry,
                                                  std::optional<Percent> more) const {
  const Bar bar = inquiry.bar;
  const Window window = inquiry.window;
  if (bar == Bar::threshold || bar == Bar::headroom) return std::nullopt;
  if (has_unclear_share(request.chain.session)) return Excuse::missing_reading;
  const Account& account = account_of(request.chain);
  if (bar == Bar::wall) {
    if (account.flights[window].foresee(request, window)) return std::nullopt;
    return Excuse::unforeseen;
  }
  const Tab& tab = account.tabs[window];
  if (tab.is_in_doubt()) return Excuse::missing_reading;
  const int session = request.chain.session;
  const Percent budget = budget_of(session, bar, window).value_or(0_pct);
  if (tab.is_clearly_spent(spender_for(session, bar), budget, more, inquiry)) return std::nullopt;
  return more ? Excuse::snoozed : Excuse::unforeseen;
}

void Auditor::count_spending(const PaidRequest& request) {
  Account& account = account_of(request.chain);
  for (const Window window : all_windows) {
    const auto& usage = request.usage[window];
    if (!usage) continue;
    if (has_budget_) {
      account.tabs[window].on_request(request, window,
                                      plan_of(request.chain.session).batch.has_value());
    }
    account.flights[window].on_request(
        request, window, scenario_.guard.is_released(window, usage->resets_at, request.at));
  }
}

void Auditor::count_spending(const Arrival& arrival, Window window) {
  Account& account = account_of(arrival.chain);
  const auto& reading = arrival.readings[window];
  const bool is_doubtful = arrival.clarity[window] == Clarity::doubtful;
  if (reading || is_doubtful) account.flights[window].on_arrival(arrival, window);
  if (!reading) return;
  causes_.on_reading(payer_of(arrival.chain), window, *reading,
                     arrival.clarity[window] != Clarity::clear);
  if (has_budget_) {
    account.tabs[window].on_arrival(arrival, window,
                                    plan_of(arrival.chain.session).batch.has_value(), slack_);
  }
}

/// Whether another chain has lately made a request whose response may not have come.
bool Auditor::is_overtaking(const PaidRequest& request, Window window) {
  const auto& [news, traffic, tabs, flights] = account_of(request.chain);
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
    if (keeps_room_) count_spending(taken, window);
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
  const bool forgets = damages || act == Act::forget || act == Act::clock_jump;
  if (act == Act::set_threshold) causes_.on_threshold(incident.window, incident.percent);
  if (damages || act == Act::clock_jump) notes_.clear();
  periods_are_in_doubt_ |= act == Act::clock_jump || act == Act::move_reset;
  for (Account& account : accounts_) {
    for (const Window window : all_windows) {
      if (act == Act::snooze && incident.session) {
        account.tabs[window].on_snooze(*incident.session, ended);
      }
      if (!forgets && act != Act::drop) continue;
      account.tabs[window].doubt();
      account.flights[window].forget();
    }
  }
  if (!forgets) return;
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
  for (Tab& tab : account_of({session}).tabs.values) tab.on_clear(session);
}

/// The reset of the period in which the spender may have come within `margin` of its budget.
std::optional<Instant> Auditor::period_spent(int session, Bar bar, Window window, Percent margin,
                                             Instant at) const {
  const auto budget = budget_of(session, bar, window);
  if (!budget) return std::nullopt;
  return account_of({session}).tabs[window].may_have_spent(spender_for(session, bar),
                                                           *budget - margin, at + skew_);
}

/// Whether rises of another period, or another payer's, may have been charged to it.
bool Auditor::has_unclear_share(int session) const {
  return periods_are_in_doubt_ || attribution_.may_misplace(payer_of({session}));
}

bool Auditor::may_have_spent(int session, Bar bar, Window window, Instant at) const {
  if (!has_budget_ || !budget_of(session, bar, window)) return false;
  return has_unclear_share(session) || period_spent(session, bar, window, 0_pct, at);
}

bool Auditor::may_be_queued(const Intervention& work) const {
  return work.is_beside_others && causes_.has_release(work.since + skew_);
}

void Auditor::on_kept_back(const Intervention& work) {
  if (!keeps_room_) return;
  const Instant now = work.since + skew_;
  const auto over = causes_.near(0_pct, work.may_be_background, now);
  for (const Causes::Period& period : over) {
    if (causes_.leaves_no_room(period, work, now)) return;
  }
  for (const Window window : all_windows) {
    for (const Bar bar : budget_bars) {
      if (may_have_spent(work.chain.session, bar, window, work.since)) return;
    }
  }
  const auto kept = title_of(work.chain) + " was kept back, though ";
  if (!over.empty()) {
    violate(Invariant::reserve_spent, kept + "a release had left room for it");
  } else if (!causes_.near(0_pct, true, now).empty()) {
    violate(Invariant::headroom_kept, kept + "the headroom is there for such work");
  } else if (has_budget_) {
    violate(Invariant::budget_kept, kept + "it had clearly not spent its budget");
  }
}

void Auditor::on_wind_down(const Intervention& work) {
  const auto told = title_of(work.chain) + " was told to wind down";
  const auto& margin = scenario_.guard.wind_down;
  if (!margin) return violate(Invariant::timely_wind_down, told + ", which no setting asks for");
  const int session = work.chain.session;
  auto near = causes_.near(*margin, work.may_be_background, work.since + skew_);
  for (const Window window : all_windows) {
    for (const Bar bar : budget_bars) {
      if (const auto reset = period_spent(session, bar, window, *margin, work.since)) {
        near.push_back({window, *reset});
      }
    }
  }
  if (has_budget_ && has_unclear_share(session)) {
    near = causes_.near(no_threshold, false, work.since + skew_);
  }
  if (near.empty()) return violate(Invariant::timely_wind_down, told + ", with no stop near");
  Notes& notes = notes_[{session, work.conversation, work.chain.agent}];
  notes.occasions.insert(near.begin(), near.end());
  if (++notes.count > notes.occasions.size()) {
    violate(Invariant::timely_wind_down, told + " twice in one period of one window");
  }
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
