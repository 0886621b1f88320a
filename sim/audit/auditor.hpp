#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "sim/audit/attribution.hpp"
#include "sim/audit/causes.hpp"
#include "sim/audit/evidence.hpp"
#include "sim/audit/excuse.hpp"
#include "sim/audit/flights.hpp"
#include "sim/audit/news.hpp"
#include "sim/audit/tab.hpp"
#include "sim/audit/violation.hpp"
#include "sim/audit/ways_out.hpp"

namespace ccsim {

/// Judges a run by its outcomes. It is told the evidence in order of time, and keeps the first
/// violation. The scenario must outlive it.
class Auditor {
 public:
  /// `slack` is how long news may take to reach another chain, and a request to reach the API after
  /// it was let go. A chain's own last response binds it at once. With `only`, it lets the other
  /// invariants be broken.
  Auditor(const Scenario& scenario, Duration slack, std::optional<Invariant> only = std::nullopt);

  /// Nothing if the request is within its limits, or has no excuse.
  std::optional<Excuse> on_request(const PaidRequest& request);
  void on_arrival(const Arrival& arrival);
  /// It took effect at some time from `began` to `ended`. It is told at `began`.
  void on_incident(const Incident& incident, Instant began, Instant ended);
  /// `/clear` has given the session a new name, under which it has had no response.
  void on_clear(int session);
  void on_wait(const Wait& wait);
  void on_kept_back(const Intervention& work);
  void on_wind_down(const Intervention& work);
  /// A tool that a paid response called, and that spends nothing, never ran; Esc was not the cause.
  void on_dropped_tool(std::string_view what);

  /// False if `on_end` would find nothing to compare, whatever the world with no guard did.
  [[nodiscard]] bool can_compare(const Outcome& guarded) const;
  /// Compares the run's end with that of the same world with no guard.
  void on_end(const Outcome& guarded, const Outcome& unguarded);

  /// Whether a guard has cause to think that the session, or its batch, has spent a budget.
  [[nodiscard]] bool may_have_spent(int session, Bar bar, Window window, Instant at) const;
  /// Whether work may have to wait for its turn in a release.
  [[nodiscard]] bool may_be_queued(const Intervention& work) const;

  [[nodiscard]] const ExcuseCounts& excuses() const { return excuses_; }
  [[nodiscard]] const std::optional<Violation>& violation() const { return violation_; }
  /// Hands the violation over, so that the next one is kept.
  std::optional<Violation> take_violation() { return std::exchange(violation_, std::nullopt); }

 private:
  /// The latest request of a payer, and the latest of any other chain.
  struct Traffic {
    Chain chain;
    std::optional<Instant> at;
    std::optional<Instant> of_another_at;
  };
  struct Account {
    PerWindow<News> news;
    Traffic traffic;
    PerWindow<Tab> tabs;
    PerWindow<Flights> flights;
  };
  /// The wind-down notes of one loop, and the periods in which a stop was near at any of them.
  struct Notes {
    std::size_t count = 0;
    std::set<Causes::Period> occasions;
  };

  [[nodiscard]] Payer payer_of(Chain chain) const;
  Account& account_of(Chain chain);
  [[nodiscard]] const Account& account_of(Chain chain) const;
  [[nodiscard]] const SessionPlan& plan_of(int session) const;
  [[nodiscard]] std::optional<Percent> budget_of(int session, Bar bar, Window window) const;
  [[nodiscard]] std::optional<Instant> period_spent(int session, Bar bar, Window window,
                                                    Percent margin, Instant at) const;
  [[nodiscard]] bool is_past(Bar bar, const PaidRequest& request, Window window) const;
  std::optional<Excuse> excuse_for(Bar bar, const PaidRequest& request, Window window);
  std::optional<Excuse> excuse_by_news(const PaidRequest& request, const Inquiry& inquiry);
  [[nodiscard]] std::optional<Excuse> excuse_by_spending(const PaidRequest& request,
                                                         const Inquiry& inquiry,
                                                         std::optional<Percent> more) const;
  [[nodiscard]] bool has_unclear_share(int session) const;
  void blame(Bar bar, const PaidRequest& request, Window window);
  void count_spending(const PaidRequest& request);
  void count_spending(const Arrival& arrival, Window window);
  bool is_overtaking(const PaidRequest& request, Window window);
  void count_traffic(const PaidRequest& request);
  void violate(Invariant invariant, std::string detail);

  const Scenario& scenario_;
  Duration slack_;
  std::optional<Invariant> only_;
  WaysOut ways_out_;
  Attribution attribution_;
  std::array<Account, all_payers.size()> accounts_;
  bool has_budget_;
  bool keeps_room_;  ///< The world has a headroom, a budget, a release or a wind-down.
  Causes causes_;
  std::map<std::array<int, 3>, Notes> notes_;  ///< By session, conversation and agent.
  bool periods_are_in_doubt_ = false;          ///< The clock has jumped, or a reset has moved.
  Duration skew_{};                            ///< Of the machine's clock.
  std::optional<Instant> clock_jumped_at_;
  ExcuseCounts excuses_{};
  std::optional<Violation> violation_;
};

}  // namespace ccsim
