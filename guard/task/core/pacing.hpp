#pragma once

#include "guard/task/core/workshop.hpp"

namespace cctask {

/// In a wait whose end is up to the user.
inline constexpr Duration look_again_after = 1s;

/// Tells the user, on the terminal and by a notice.
void announce(Workshop& shop, std::string_view task_id, std::string_view what,
              const std::string& body);

/// When work may begin, for all workers together: the breaker, usage limits and the guard.
class Pacing {
 public:
  Pacing(Workshop& shop, const Policy& policy, Breaker breaker, std::string task_id)
      : shop_{shop}, policy_{policy}, breaker_{breaker}, task_id_{std::move(task_id)} {}

  /// What keeps all new work back now.
  std::optional<Wait> wait();

  /// Whether the next attempt must be the breaker's one trial.
  [[nodiscard]] bool wants_trial() const { return breaker_.state != Breaker::State::closed; }
  Result<> begin_trial();

  // Once the breaker has opened, only a trial tells anything: other attempts began before.
  Result<> note_success(bool is_trial);
  Result<> note_failure(bool is_trial, const std::string& item, const std::string& reason);
  void note_limit(const Attempt& attempt);

  [[nodiscard]] bool is_out_of_trials() const { return failed_trials_ >= policy_.trials; }

  /// Tells of a new wait, and sends a notice of a long one.
  void tell_of(const std::optional<Wait>& wait);
  /// Work has got through, so the next wait is a new one, and not the last one drawn out.
  void note_progress(Instant work_began);

  [[nodiscard]] Duration time_waited() const { return waited_; }

 private:
  /// Waits with no progress between them.
  struct Stall {
    Duration length{};
    std::optional<Instant> announced_at;
    Instant announced_end;
  };

  [[nodiscard]] bool needs_notice(const Wait& wait, Instant now) const;

  Workshop& shop_;
  const Policy& policy_;
  Breaker breaker_;
  std::string task_id_;
  Wait limit_;
  int failed_trials_ = 0;
  std::optional<Wait> told_;
  Instant told_at_;
  Duration waited_{};
  Stall stall_;
  bool opening_is_announced_ = false;
};

}  // namespace cctask
