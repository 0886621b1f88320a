#include "sim/world/provider.hpp"

#include <algorithm>

namespace ccsim {
namespace {

using TenMinutes = std::chrono::duration<std::int64_t, std::ratio<600>>;

Instant on_the_second(Instant at) {
  return std::chrono::ceil<std::chrono::seconds>(at);
}

}  // namespace

Provider::Provider(const AccountPlan& plan, Instant start)
    : Provider{PerWindow<WindowPlan>{{plan.five_hour, plan.seven_day, {.exists = false}}}, start} {}

Provider::Provider(const PerWindow<WindowPlan>& plan, Instant start) : plan_{plan} {
  for (const Window window : all_windows) {
    const WindowPlan& own = plan_[window];
    if (own.exists) periods_[window] = Reading{own.used, on_the_second(start + own.resets_in)};
  }
}

void Provider::roll(Instant now) {
  if (auto& hours = periods_[Window::five_hour]; hours && hours->resets_at <= now) {
    hours.reset();
    has_reset_ = true;
  }
  for (const Window window : {Window::seven_day, Window::spend_limit}) {
    for (auto& week = periods_[window]; week && week->resets_at <= now;) {
      week = Reading{0_pct, week->resets_at + 168h};
      has_reset_ = true;
    }
  }
}

PerWindow<Percent> Provider::cost_of(int weight) const {
  PerWindow<Percent> cost;
  for (const Window window : all_windows) {
    cost[window] = {plan_[window].cost.hundredths * weight / usual_weight};
  }
  return cost;
}

bool Provider::charge(Instant now, int weight) {
  return spend(now, cost_of(weight), std::chrono::floor<TenMinutes>(now + 5h));
}

bool Provider::charge(Instant now, const PerWindow<Percent>& cost) {
  return spend(now, cost, now + 5h);
}

bool Provider::spend(Instant now, const PerWindow<Percent>& cost, Instant new_period_ends) {
  if (wall_until(now)) return false;
  if (auto& hours = periods_[Window::five_hour]; !hours && plan_[Window::five_hour].exists) {
    hours = Reading{0_pct, new_period_ends};
  }
  for (const Window window : all_windows) {
    if (auto& period = periods_[window]) period->used = period->used + cost[window];
  }
  return true;
}

Billing Provider::bill(const GuardPlan& guard, Instant now, Outcome& outcome, int weight) {
  const bool past_threshold = is_over(guard, now);
  if (!charge(now, weight)) {
    ++outcome.rejected;
    return Billing::rejected;
  }
  ++outcome.requests;
  if (has_reset_) ++outcome.after_reset;
  if (past_threshold) ++outcome.past_threshold;
  return past_threshold ? Billing::paid_past_threshold : Billing::paid;
}

Readings Provider::usage(Instant now) {
  roll(now);
  return periods_;
}

Readings Provider::headers(Instant now) {
  Readings shown = usage(now);
  for (auto& reading : shown.values) {
    if (reading) reading->used.hundredths -= reading->used.hundredths % 100;
  }
  return shown;
}

bool Provider::is_over(const GuardPlan& guard, Instant now) {
  roll(now);
  return std::ranges::any_of(all_windows, [&](Window window) {
    return periods_[window] && guard.is_over(window, *periods_[window], now);
  });
}

std::optional<Instant> Provider::wall_until(Instant now) {
  roll(now);
  std::optional<Instant> until;
  for (const auto& period : periods_.values) {
    if (period && period->used >= 100_pct && until < period->resets_at) until = period->resets_at;
  }
  return until;
}

void Provider::drop(Window window, Percent to, Instant now) {
  roll(now);
  if (auto& period = periods_[window]) period->used = std::min(period->used, to);
}

void Provider::move_reset(Window window, Duration by, Instant now) {
  roll(now);
  if (auto& period = periods_[window]) {
    period->resets_at = on_the_second(std::max(period->resets_at + by, now));
  }
}

}  // namespace ccsim
