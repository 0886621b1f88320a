#include "sim/logs/reset_finder.hpp"

#include <algorithm>
#include <utility>

#include "sim/logs/reading_span.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// A week of one record every 3 seconds.
constexpr std::size_t most_without_reset = 200'000;

bool awaits_reset(const Draft& draft) {
  return std::ranges::any_of(draft.without_reset.values,
                             [](auto used) { return used.has_value(); });
}

/// Whether `used` at `at` is of a later period than the run from `first` to `last`.
bool begins_period(Window window, const Draft& first, const Draft& last, Percent used, Instant at) {
  const Duration length = period_lengths[window];
  const Percent before = *last.without_reset[window];
  const bool after_a_gap = at - last.record.at > length / 5;
  // Usage also falls within a period, but seldom by much.
  const bool fell = used < before - 1_pct && (after_a_gap || used + used <= before);
  // A logger may show the old usage for a while after the reset.
  const Duration grace = after_a_gap || used < before ? 0s : length / 10;
  return used == 0_pct || fell || at >= first.record.at + length + grace;
}

}  // namespace

void ResetFinder::take(Draft&& draft) {
  if (!draft.account.empty() && draft.account != account_) {
    if (!account_.empty()) {
      assume(Assumption::changed_account, draft);
      finish();
    }
    account_ = draft.account;
  }
  if (held_.size() == most_without_reset) finish();
  Draft& taken = held_.emplace_back(std::move(draft));
  for (const Window window : all_windows) follow(window, taken);
  for (; !held_.empty() && !awaits_reset(held_.front()); held_.pop_front()) {
    pass_on(std::move(held_.front()));
  }
}

void ResetFinder::finish() {
  for (const Window window : all_windows) end_run(window, Instant::max());
  runs_ = {};
  for (; !held_.empty(); held_.pop_front()) pass_on(std::move(held_.front()));
}

void ResetFinder::follow(Window window, Draft& draft) {
  auto& [waiting, given_reset] = runs_[window];
  const Instant at = draft.record.at;
  const auto& given = draft.record.report.readings[window];
  auto& bare = draft.without_reset[window];
  if (given) given_reset = given->resets_at;
  if (!given && !bare) return;

  // An idle session repeats its last usage, which is neither a fall nor a new period.
  if (const auto& session = draft.record.report.session_id; bare && !session.empty()) {
    const bool is_repeat = std::exchange(last_shown_[session][window], bare) == bare;
    if (is_repeat && (waiting.empty() || waiting.back()->without_reset[window] != bare)) {
      bare.reset();
      return;
    }
  }
  const Percent used = given ? given->used : *bare;
  if (!waiting.empty() && at < waiting.back()->record.at) end_run(window, Instant::max());
  if (!waiting.empty() && begins_period(window, *waiting.front(), *waiting.back(), used, at)) {
    end_run(window, at);
  }
  // A window that has not begun has no reset.
  if (bare == 0_pct) bare.reset();
  if (bare) waiting.push_back(&draft);
  if (given_reset > at && *given_reset - period_lengths[window] <= at) settle(window, *given_reset);
}

void ResetFinder::end_run(Window window, Instant at_the_latest) {
  const auto& waiting = runs_[window].waiting;
  if (waiting.empty()) return;
  const Instant end = std::min(waiting.front()->record.at + period_lengths[window], at_the_latest);
  settle(window,
         std::chrono::floor<std::chrono::seconds>(std::max(end, waiting.back()->record.at + 1s)));
}

void ResetFinder::settle(Window window, Instant reset) {
  for (Draft* draft : std::exchange(runs_[window].waiting, {})) {
    auto& bare = draft->without_reset[window];
    draft->record.report.readings[window] = Reading{*std::exchange(bare, std::nullopt), reset};
    if (!std::exchange(draft->record.resets_inferred, true)) {
      assume(Assumption::inferred_reset, *draft);
    }
  }
}

}  // namespace ccsim
