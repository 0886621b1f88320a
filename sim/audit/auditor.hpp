#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "sim/audit/attribution.hpp"
#include "sim/audit/evidence.hpp"
#include "sim/audit/excuse.hpp"
#include "sim/audit/news.hpp"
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

  /// Nothing if the request is under the thresholds, or has no excuse.
  std::optional<Excuse> on_request(const PaidRequest& request);
  void on_arrival(const Arrival& arrival);
  /// It took effect at some time from `began` to `ended`. It is told at `began`.
  void on_incident(const Incident& incident, Instant began, Instant ended);
  /// `/clear` has given the session a new name, under which it has had no response.
  void on_clear(int session);
  void on_wait(const Wait& wait);
  /// A tool that a paid response called, and that spends nothing, never ran; Esc was not the cause.
  void on_dropped_tool(std::string_view what);

  /// False if `on_end` would find nothing to compare, whatever the world with no guard did.
  [[nodiscard]] bool can_compare(const Outcome& guarded) const;
  /// Compares the run's end with that of the same world with no guard.
  void on_end(const Outcome& guarded, const Outcome& unguarded);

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
  };

  [[nodiscard]] Payer payer_of(Chain chain) const;
  Account& account_of(Chain chain);
  std::optional<Excuse> excuse_for(const PaidRequest& request, Window window);
  std::optional<Excuse> excuse_by_news(const PaidRequest& request, Window window);
  bool is_overtaking(const PaidRequest& request, Window window);
  void count_traffic(const PaidRequest& request);
  void violate(Invariant invariant, std::string detail);

  const Scenario& scenario_;
  Duration slack_;
  std::optional<Invariant> only_;
  WaysOut ways_out_;
  Attribution attribution_;
  std::array<Account, all_payers.size()> accounts_;
  Duration skew_{};  ///< Of the machine's clock.
  std::optional<Instant> clock_jumped_at_;
  ExcuseCounts excuses_{};
  std::optional<Violation> violation_;
};

}  // namespace ccsim
