#include "sim/check/batch.hpp"

#include "sim/check/batch_workshop.hpp"
#include "sim/world/world.hpp"

namespace ccsim::batch {
namespace {

using cctask::Finalization;
using cctask::RunEnd;
using cctask::Standing;

/// After so many runs the world is healed: only the items' own faults are left, and it must finish.
constexpr int troubled_runs = 40;
constexpr int most_runs = 100;

/// Far more than any run needs.
constexpr int most_effects_an_item = 5000;

}  // namespace

SimulatedWorkshop::SimulatedWorkshop(const BatchPlan& plan, Trace::Listener timeline)
    : plan_{plan}, trace_{std::move(timeline)}, weather_changes_at_{world_start} {
  plan_.policy.runs_client = true;
  plan_.policy.timeout = std::max<Duration>(plan.policy.timeout, 2 * plan.item_time);
  std::vector<std::string> names;
  for (int item = 0; item < plan.items; ++item) oracle_.queued(names.emplace_back(new_item()));
  manifest_ = cctask::Manifest::create("batch", names).value();
  if (plan.user_acts > 0 && user_.percent(30)) uncommitted_until_.front() = world_start + 15min;
}

const std::string& SimulatedWorkshop::new_item() {
  constexpr std::array flaws{Act::overflows, Act::never_ends, Act::gives_up, Act::fails};
  const auto one_of_two = [&]() -> std::optional<std::size_t> {
    if (!chance_.percent(plan_.entangled)) return std::nullopt;
    return chance_.between(0, 1);
  };
  const Item item{.nature = chance_.percent(plan_.bad_items) ? chance_.pick(flaws) : Act::succeeds,
                  .needs_no_change = chance_.percent(plan_.bad_items),
                  .reach = {one_of_two(), one_of_two()}};
  return items_.emplace(std::to_string(items_.size() + 1), item).first->first;
}

BatchRun SimulatedWorkshop::run_until_finished(const BatchRunner& runner) && {
  bool finished = false;
  for (int runs = 0; !finished && !run_.violation && runs < most_runs; ++runs) {
    if (runs == troubled_runs) heal();
    finished = run_once(runner);
    if (!finished) come_back();
  }
  oracle_.demand(finished, Invariant::progress, "the batch never finished");
  run_.failed_items = static_cast<int>(oracle_.count(Standing::failed));
  const int finalizations_due = plan_.policy.has_finalize && run_.failed_items == 0 ? 1 : 0;
  oracle_.demand(finalizations_ == finalizations_due, Invariant::finalize_last,
                 "--finalize did not take effect exactly once");
  run_.trace_hash = trace_.hash();
  return std::move(run_);
}

/// Gives whether the batch is finished.
bool SimulatedWorkshop::run_once(const BatchRunner& runner) {
  desks_.assign(static_cast<std::size_t>(plan_.policy.jobs), {});
  without_edits_.clear();
  request_.reset();
  has_faulted_ = false;
  idle_since_ = now();
  polls_ = 0;
  effects_left_ = most_effects_an_item * (plan_.items + plan_.user_acts);
  user_acts_at_ = now() + user_.between(0s, 2 * plan_.item_time);
  oracle_.run_begins(breaker_);
  try {
    // By way of its file's text, as a new run gets it.
    const auto breaker = breaker_ == cctask::Breaker{}
                             ? breaker_
                             : cctask::parse_breaker(ccguard::to_text(json_of(breaker_))).value();
    const RunEnd end = runner(*this, saved_manifest(), breaker, plan_.policy);
    run_.halts += end == RunEnd::halted ? 1 : 0;
    for (DeskId id = 0; id < desks_.size(); ++id) {
      const auto& effort = idle_desk(id).effort;
      oracle_.demand(has_faulted_ || !effort || !effort->edit, Invariant::paid_once,
                     "a run ended with an item's edits at a desk");
    }
    oracle_.run_ends(end, finalizing_is_due());
    return (end == RunEnd::finished || end == RunEnd::finished_with_failures) &&
           oracle_.count(Standing::queued) == 0 && !finalizing_is_due();
  } catch (const Killed&) {
    trace_.note(run_.elapsed, "runner", "killed");
    run_.probes.hit("batch_killed_while_open", breaker_.state == cctask::Breaker::State::open);
    return false;
  }
}

bool SimulatedWorkshop::finalizing_is_due() const {
  return plan_.policy.has_finalize && finalization_ != Finalization::done &&
         oracle_.count(Standing::queued) + oracle_.count(Standing::failed) == 0;
}

/// A copy at each commit would make a long batch quadratic.
cctask::Manifest SimulatedWorkshop::saved_manifest() {
  for (const auto& [name, item] : items_) {
    const Standing standing = oracle_.standing_of(name);
    if (standing == manifest_->standing_of(name)) continue;
    if (standing == Standing::queued) manifest_->enqueue({name}).value();
    if (standing == Standing::completed) manifest_->complete(name, "ok", now());
    if (standing == Standing::failed) manifest_->fail(name, "it failed", now());
  }
  if (manifest_->finalization() != finalization_) manifest_->set_finalization(finalization_, now());
  return *manifest_;
}

void SimulatedWorkshop::heal() {
  plan_.flaky = plan_.mishaps = plan_.kills = plan_.user_acts = 0;
  plan_.policy.limit = INT_MAX;
  down_ = false;
  weather_changes_at_ = Instant::max();
  uncommitted_until_ = {};
}

/// Once told that --finalize is in doubt, the user looks at what it did, and mends the manifest.
void SimulatedWorkshop::come_back() {
  run_.elapsed += chance_.between(0s, 2 * plan_.come_back_after);
  const bool in_doubt = finalization_ == Finalization::begun;
  if (!in_doubt || !std::exchange(was_in_doubt_, in_doubt)) return;
  run_.probes.hit("batch_finalize_in_doubt");
  finalization_ = finalizations_ > 0 ? Finalization::done : Finalization::not_begun;
  was_in_doubt_ = false;
}

Result<> SimulatedWorkshop::save(const cctask::Breaker& breaker) {
  auto done = take_effect();
  oracle_.breaker_saved(breaker, done.has_value());
  if (done) breaker_ = breaker;
  return done;
}

void SimulatedWorkshop::say(const std::string& line) {
  trace_.note(run_.elapsed, "runner", "{}", line);
}

void SimulatedWorkshop::notify(const std::string& subject, const std::string& /*body*/) {
  trace_.note(run_.elapsed, "notice", "{}", subject);
  oracle_.notified(subject);
}

}  // namespace ccsim::batch

namespace ccsim {

BatchPlan generate_batch(std::uint64_t seed) {
  Random random{seed, 102};
  const auto sometimes = [&](int most) { return random.percent(50) ? random.between(1, most) : 0; };
  const int jobs = random.between(1, random.percent(20) ? 8 : 3);
  return {.seed = seed,
          .policy = {.threshold = random.between(1, 4),
                     .cooldown = random.between(0s, 1200s),
                     .attempts = random.between(1, 4),
                     .trials = random.between(1, 6),
                     .has_check = random.percent(30),
                     .has_verify = random.percent(50),
                     .has_finalize = random.percent(60),
                     .jobs = jobs,
                     .limit = random.percent(10) ? random.between(1, 4) : INT_MAX,
                     .silence = 2min,
                     .timeout = 5min,
                     .allows_credits = random.percent(20)},
          .items = random.between(1, jobs + 3),
          .item_time = 1min,
          .between_outages = random.between(10min, 2h),
          .flaky = sometimes(30),
          .bad_items = sometimes(30),
          .entangled = sometimes(90),
          .mishaps = sometimes(30),
          .kills = random.percent(30) ? random.between(1, 4) : 0,
          .user_acts = sometimes(8),
          .has_credits = random.percent(30),
          .come_back_after = random.between(0s, 10min)};
}

BatchRun simulate_batch(const BatchPlan& plan, const BatchRunner& runner,
                        Trace::Listener timeline) {
  return batch::SimulatedWorkshop{plan, std::move(timeline)}.run_until_finished(runner);
}

}  // namespace ccsim
