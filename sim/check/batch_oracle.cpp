#include "sim/check/batch_oracle.hpp"

#include "sim/world/schema.hpp"
#include "sim/world/world.hpp"

namespace ccsim::batch {

using cctask::RunEnd;
using cctask::Standing;

void Oracle::demand(bool holds, Invariant invariant, std::string_view otherwise) {
  if (holds || run_.violation) return;
  run_.violation = {invariant, std::string{otherwise}};
  trace_.note(run_.elapsed, "check", "VIOLATION of {}: {}", name_of(invariant), otherwise);
}

Instant Oracle::now() const {
  return world_start + run_.elapsed;
}

// Items.

Standing Oracle::standing_of(const std::string& item) const {
  const auto known = standings_.find(item);
  return known == standings_.end() ? Standing::unknown : known->second;
}

std::size_t Oracle::count(Standing standing) const {
  return counts_.at(static_cast<std::size_t>(standing));
}

void Oracle::move_item(const std::string& item, Standing standing) {
  const Standing former = standing_of(item);
  if (former != Standing::unknown) --counts_.at(static_cast<std::size_t>(former));
  ++counts_.at(static_cast<std::size_t>(standing));
  standings_[item] = standing;
}

void Oracle::queued(const std::string& item) {
  move_item(item, Standing::queued);
}

void Oracle::committed(const cctask::Manifest& manifest) {
  for (const Standing standing : {Standing::queued, Standing::completed, Standing::failed}) {
    demand(manifest.count(standing) == count(standing), Invariant::each_item_once,
           "the manifest differs from the branch's history");
  }
}

void Oracle::recorded(const cctask::Subject& subject, const Effort* effort,
                      std::optional<Tree> landed) {
  const std::string& item = subject.item;
  const bool is_ok = subject.status == "ok";
  const bool has_failed = subject.status == "failed";
  const bool is_good = effort != nullptr && effort->item == item && effort->is_complete &&
                       effort->truth == Truth::good;
  demand(standing_of(item) == Standing::queued, Invariant::each_item_once,
         "an item was recorded twice");
  demand(is_ok ? is_good && landed && landed_edits_.insert(effort->edit->id).second : !landed,
         Invariant::each_item_once,
         "a commit has other edits than those of its item's good attempt");
  demand(++this_run_.records <= policy_.limit, Invariant::each_item_once,
         "more items were taken up than --limit allows");
  if (is_good && landed && policy_.has_verify) {
    demand(effort->has_passed(*landed), Invariant::lands_verified,
           "files landed that --verify had not passed");
  }
  demand(!has_failed || this_run_.tries[item].may_fail, Invariant::fair_attempts,
         "an item was failed before its own faults had used its attempts");
  if (subject.status == "unchanged") {
    demand(is_good && !effort->edit, Invariant::each_item_once,
           "an item is `unchanged`, though its work failed or changed something");
  }
  if (is_good) count_result(*effort, false);
  this_run_.tries.erase(item);
  move_item(item, has_failed ? Standing::failed : Standing::completed);
}

// Runs.

void Oracle::run_begins(const cctask::Breaker& saved) {
  // A kill or a failed write may lose the last result.
  if (breaker_is_in_doubt_) {
    streak_ = saved.fail_count;
    last_failure_at_ = saved.opened_at.value_or(Instant{}) - 1s;
  }
  breaker_is_in_doubt_ = breaker_is_lost_ = false;
  this_run_ = {.is_hindered = is_open()};
}

void Oracle::run_ends(RunEnd end, bool finalizing_is_due) {
  settle();
  demand(end != RunEnd::halted || this_run_.has_last_notice, Invariant::tells_of_waits,
         "a halt brought no notice");
  if (end == RunEnd::halted || end == RunEnd::interrupted) return;
  const bool may_leave_work = this_run_.may_stop || policy_.limit < INT_MAX;
  demand(may_leave_work || (count(Standing::queued) == this_run_.waiting && !finalizing_is_due),
         Invariant::progress, "a run ended with work left");
  const bool needs_user = count(Standing::failed) > 0 || this_run_.waiting > 0;
  demand(needs_user == (end == RunEnd::finished_with_failures), Invariant::each_item_once,
         "a run's exit does not tell whether an item has failed or waits");
}

void Oracle::finalize_begins() {
  demand(count(Standing::queued) + count(Standing::failed) == 0, Invariant::finalize_last,
         "--finalize ran before the last item");
  demand(!this_run_.is_interrupted, Invariant::finalize_last, "--finalize began after Ctrl-C");
}

// The breaker.

void Oracle::count_result(const Effort& effort, bool is_failure) {
  if (effort.is_trial) this_run_.trial.reset();
  if (effort.is_thawed || (is_open() && !effort.is_trial)) return;
  breaker_is_in_doubt_ = true;
  streak_ = is_failure ? streak_ + 1 : 0;
  last_failure_at_ = now();
  this_run_.is_hindered |= is_open();
  this_run_.knows_of_opening = is_open() && effort.is_trial;
  run_.openings += streak_ == policy_.threshold ? 1 : 0;
  run_.probes.hit("batch_breaker_opened", streak_ == policy_.threshold);
  run_.probes.hit("batch_trial_failed", streak_ > policy_.threshold);
}

void Oracle::breaker_saved(const cctask::Breaker& breaker, bool succeeds) {
  const bool is_closed = breaker.state == cctask::Breaker::State::closed;
  demand(breaker.fail_count <= streak_ && (is_closed || is_open()), Invariant::counts_once,
         "the breaker has counted more failures than there were");
  breaker_is_lost_ |= !succeeds;
}

// Attempts.

void Oracle::work_begins(Effort& effort, bool has_finished_work, bool guard_blocks) {
  Tries& tries = this_run_.tries[effort.item];
  tries.users_changes = users_changes_;
  demand(standing_of(effort.item) == Standing::queued, Invariant::each_item_once,
         "a recorded item was run again");
  demand(!tries.may_fail, Invariant::fair_attempts, "an item was tried again past its attempts");
  demand(!has_finished_work, Invariant::paid_once, "work that waits to land was done again");
  demand(now() >= this_run_.limited_until, Invariant::no_call_while_limited,
         "a worker was started during a known limit");
  demand(!guard_blocks, Invariant::no_call_while_limited,
         "a worker was started while the guard kept work back");
  demand(!this_run_.is_interrupted, Invariant::progress, "a worker was started after Ctrl-C");
  if (!is_open()) return;
  demand(now() >= last_failure_at_ + policy_.cooldown, Invariant::no_call_while_open,
         "a worker was started while the breaker had to be open");
  demand(!this_run_.trial, Invariant::no_call_while_open, "a worker was started beside a trial");
  this_run_.trial = effort.item;
  effort.is_trial = true;
}

void Oracle::work_ends(const Effort& effort, std::optional<Instant> limit_resets_at) {
  run_.wasted_attempts += effort.truth == Truth::good ? 0 : 1;
  run_.probes.hit("batch_limit_wait", effort.truth == Truth::limited);
  this_run_.limited_until = std::max(this_run_.limited_until, limit_resets_at.value_or(Instant{}));
  if (effort.truth == Truth::limited) return;
  this_run_.progress_began_at = std::max(this_run_.progress_began_at, effort.began);
}

void Oracle::blocked(const Effort& effort) {
  ++this_run_.waiting;
  count_result(effort, false);
}

void Oracle::set_aside(const Effort& effort, bool as_finished) {
  if (effort.is_trial) this_run_.trial.reset();
  if (effort.truth == Truth::good || effort.truth == Truth::mishap) {
    const bool was_paid_for = effort.is_thawed || (effort.is_complete && effort.edit);
    demand(!was_paid_for || (as_finished && effort.is_complete), Invariant::paid_once,
           "finished work was set aside, and not kept to land");
    demand(!as_finished || effort.is_complete, Invariant::each_item_once,
           "unfinished work was kept to land");
    return;
  }
  demand(!as_finished, Invariant::each_item_once, "work that failed was kept to land");
  demand(std::ranges::all_of(effort.ahead, [&](int id) { return landed_edits_.contains(id); }),
         Invariant::fair_attempts, "an attempt was lost for another's edits that never landed");
  if (effort.is_thawed || effort.truth == Truth::limited) return;
  if (effort.truth != Truth::conflict) return count_failed_attempt(effort);

  Tries& tries = this_run_.tries[effort.item];
  tries.conflicts += tries.users_changes == users_changes_ ? 1 : 0;
  demand(tries.conflicts <= 1, Invariant::paid_once,
         "an item was done again twice for conflicts with other items");
}

void Oracle::count_failed_attempt(const Effort& effort) {
  Tries& tries = this_run_.tries[effort.item];
  tries.may_fail = ++tries.failures >= policy_.attempts || effort.truth == Truth::given_up ||
                   effort.truth == Truth::too_hard;
  if (tries.may_fail || effort.truth == Truth::api_error) {
    count_result(effort, effort.truth != Truth::too_hard);
  }
  // An outage is held against no item.
  if (effort.truth == Truth::api_error && is_open()) tries = {};
}

// Notices.

void Oracle::idle_for(Duration length) {
  if (length <= 15min + 30s) return;
  run_.probes.hit("batch_long_wait");
  const bool is_cooling =
      this_run_.knows_of_opening && now() <= last_failure_at_ + policy_.cooldown + 1min;
  demand(is_cooling || this_run_.wait_told_at >= this_run_.progress_began_at,
         Invariant::tells_of_waits, "a wait of over 15 minutes brought no notice");
}

void Oracle::notified(std::string_view subject) {
  if (subject.ends_with("waiting")) {
    demand(this_run_.is_hindered, Invariant::tells_of_waits, "a notice told of no real wait");
    this_run_.wait_told_at = now();
  } else if (subject.ends_with("opened")) {
    demand(is_open() && !std::exchange(this_run_.knows_of_opening, true), Invariant::tells_of_waits,
           "a notice told of no real opening");
  } else {
    demand(!std::exchange(this_run_.has_last_notice, true), Invariant::tells_of_waits,
           "a run sent more notices than those of its waits and its end");
  }
}

}  // namespace ccsim::batch
