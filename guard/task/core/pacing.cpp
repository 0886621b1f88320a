#include "guard/task/core/pacing.hpp"

#include "guard/wire/text.hpp"

namespace cctask {
namespace {

/// The provider's clock may be behind ours.
constexpr Duration reset_margin = 2s;
/// For a limit whose reset is unknown, or past already.
constexpr Duration limit_recheck = 60s;
constexpr Duration long_wait = 15min;
constexpr std::string_view breaker_is_open = "the circuit breaker is open";

}  // namespace

void announce(Workshop& shop, std::string_view task_id, std::string_view what,
              const std::string& body) {
  const auto subject = fmt::format("{}: {}", ccguard::printable(task_id), what);
  shop.say(fmt::format("{}. {}", subject, body));
  shop.notify(subject, body);
}

std::optional<Wait> Pacing::wait() {
  const Instant now = shop_.now();
  if (limit_.until > now) return limit_;
  if (breaker_.state == Breaker::State::open) {
    // Else a clock that went back would put the trial off at each look.
    breaker_.opened_at = breaker_.trial_at(policy_.cooldown, now) - policy_.cooldown;
    const Instant trial = *breaker_.opened_at + policy_.cooldown;
    if (trial > now) return Wait{std::string{breaker_is_open}, trial};
  }
  return shop_.guard_wait();
}

Result<> Pacing::begin_trial() {
  breaker_.state = Breaker::State::half_open;
  return shop_.save(breaker_);
}

Result<> Pacing::note_success(bool is_trial) {
  if (wants_trial() && !is_trial) return {};
  failed_trials_ = 0;
  return std::exchange(breaker_, {}) == Breaker{} ? Result<>{} : shop_.save(breaker_);
}

Result<> Pacing::note_failure(bool is_trial, const std::string& item, const std::string& reason) {
  if (wants_trial() && !is_trial) return {};
  failed_trials_ += is_trial ? 1 : 0;
  breaker_.record_failure(policy_.threshold, shop_.now());
  return shop_.save(breaker_).map([&] {
    if (!wants_trial() || is_trial) return;
    opening_is_announced_ = true;
    announce(shop_, task_id_, "the circuit breaker opened",
             fmt::format("{} failures in a row, the last on {}: {}. The next trial is in {}.",
                         breaker_.fail_count, ccguard::printable(item), reason,
                         ccguard::format_span(policy_.cooldown)));
  });
}

void Pacing::note_limit(const Attempt& attempt) {
  const Instant now = shop_.now();
  const Instant until =
      attempt.resets_at > now ? *attempt.resets_at + reset_margin : now + limit_recheck;
  if (until > limit_.until) limit_ = {attempt.reason, until};
}

void Pacing::note_progress(Instant work_began) {
  // Work from before the notice says nothing of the wait.
  if (stall_.announced_at <= work_began) stall_ = {};
}

bool Pacing::needs_notice(const Wait& wait, Instant now) const {
  if (wait.why == breaker_is_open && opening_is_announced_) return false;
  const Instant end = wait.until.value_or(now);
  // After one notice, only a wait that is long by itself is news.
  return stall_.announced_at ? end - std::max(now, stall_.announced_end) > long_wait
                             : stall_.length + (end - now) > long_wait;
}

void Pacing::tell_of(const std::optional<Wait>& wait) {
  const Instant now = shop_.now();
  if (told_) {
    waited_ += now - told_at_;
    stall_.length += now - told_at_;
  }
  told_at_ = now;
  const bool is_new = std::exchange(told_, wait) != wait;
  if (!wait) return;

  const bool is_long = needs_notice(*wait, now);
  if (!is_new && !is_long) return;
  const auto text =
      wait->until ? fmt::format("{}; waiting until {}", wait->why, shop_.describe(*wait->until))
                  : fmt::format("{}; waiting for that to end", wait->why);
  if (is_new) shop_.say(text);
  if (!is_long) return;
  stall_.announced_at = now;
  stall_.announced_end = wait->until.value_or(now);
  shop_.notify(fmt::format("{}: waiting", ccguard::printable(task_id_)), text);
}

}  // namespace cctask
