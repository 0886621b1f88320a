#pragma once

#include "sim/world/outcome.hpp"
#include "sim/world/plan_windows.hpp"

namespace ccsim {

enum class Billing : std::uint8_t { paid, paid_past_threshold, rejected };

/// The account as the provider keeps it: the ground truth. Times must not go backward.
class Provider {
 public:
  Provider(const AccountPlan& plan, Instant start);
  Provider(const PerWindow<WindowPlan>& plan, Instant start);

  /// Charges one request, and opens a 5-hour period if none is open. False at the 100% wall.
  bool charge(Instant now, int weight = usual_weight);

  /// The same for a piece of work from a log, which has its own cost. A period that it opens lasts
  /// exactly five hours, so that the log's own periods come out as they were.
  bool charge(Instant now, const PerWindow<Percent>& cost);

  /// Charges a client's request, and counts it in `outcome`.
  Billing bill(const GuardPlan& guard, Instant now, Outcome& outcome, int weight = usual_weight);

  /// Of one request.
  [[nodiscard]] PerWindow<Percent> cost_of(int weight) const;

  /// The open periods, to the hundredth of a point.
  Readings usage(Instant now);

  /// As a response's headers show them: in whole points.
  Readings headers(Instant now);

  [[nodiscard]] bool is_over(const GuardPlan& guard, Instant now);

  /// When the last of the full windows resets, if any is full.
  std::optional<Instant> wall_until(Instant now);

  void drop(Window window, Percent to, Instant now);
  void move_reset(Window window, Duration by, Instant now);

 private:
  bool spend(Instant now, const PerWindow<Percent>& cost, Instant new_period_ends);
  void roll(Instant now);

  PerWindow<WindowPlan> plan_;
  Readings periods_;
  bool has_reset_ = false;
};

}  // namespace ccsim
