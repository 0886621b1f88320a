#include "sim/check/batch.hpp"

#include <map>

#include "sim/engine/random.hpp"
#include "sim/world/schema.hpp"
#include "sim/world/world.hpp"

namespace ccsim {
namespace {

using ccguard::Result;
using cctask::Attempt;
using cctask::Breaker;
using cctask::Manifest;
using cctask::Role;
using cctask::Standing;
using cctask::Verdict;

/// After so many runs the world is healed: only the items' own faults are left, and it must finish.
constexpr int troubled_runs = 40;
constexpr int most_runs = 100;

/// The client's own retries, before it gives up on the API.
constexpr Duration time_to_fail = 3min;

struct Killed {};

/// The machine, the repository and the API. Git is modelled by what the ledger promises: a saved
/// manifest is committed with its edits, and any other edits of a killed run are frozen.
class SimulatedWorkshop final : public cctask::Workshop {
 public:
  SimulatedWorkshop(const BatchPlan& plan, Trace::Listener timeline)
      : plan_{plan}, trace_{std::move(timeline)} {
    std::vector<std::string> names;
    for (int item = 1; item <= plan.items; ++item) {
      constexpr std::array flaws{Verdict::too_large, Verdict::out_of_scope,
                                 Verdict::command_failed};
      items_[names.emplace_back(std::to_string(item))].nature =
          chance_.percent(plan.bad_items) ? chance_.pick(flaws) : Verdict::done;
    }
    manifest_ = Manifest::create("batch", names).value();
  }

  BatchRun run_until_finished(const BatchRunner& runner) && {
    bool finished = false;
    for (int runs = 0; !finished && !run_.violation && runs < most_runs; ++runs) {
      if (runs == troubled_runs) heal();
      try {
        const auto end = runner(*this, *manifest_, load_breaker(), plan_.policy);
        finished = end == cctask::RunEnd::finished || end == cctask::RunEnd::finished_with_failures;
        run_.halts += end == cctask::RunEnd::halted ? 1 : 0;
        demand(edits_of_.empty(), Invariant::each_item_once,
               "a run ended with an item's edits in the work tree");
      } catch (const Killed&) {
        trace_.note(run_.elapsed, "runner", "killed");
        run_.probes.hit("batch_killed_while_open", breaker_.state == Breaker::State::open);
        streak_ = saved_streak_;
      }
      edits_of_.clear();
      if (!finished) come_back();
    }
    demand(finished, Invariant::progress, "the batch never finished");
    for (const auto& [name, item] : items_) {
      demand(item.records == 1, Invariant::each_item_once, "an item was lost");
    }
    run_.failed_items = static_cast<int>(manifest_->count(Standing::failed));
    const int finalizations_due = plan_.policy.has_finalize && run_.failed_items == 0 ? 1 : 0;
    demand(finalizations_ == finalizations_due, Invariant::finalize_last,
           "--finalize did not take effect exactly once");
    run_.trace_hash = trace_.hash();
    return std::move(run_);
  }

  Instant now() override { return world_start + run_.elapsed; }
  Duration jitter(Duration most) override { return chance_.between(0s, most); }
  bool await_guard() override { return true; }

  bool wait_until(Instant then, std::string_view why) override {
    saved_streak_ = streak_;
    trace_.note(run_.elapsed, "runner", "waits: {}", why);
    risk_a_kill();
    while (now() < then) {
      const bool well = !api_is_down();
      const Duration step = std::min(then, weather_changes_at_) - now();
      if (well && breaker_.state == Breaker::State::open) run_.needless_wait += step;
      run_.elapsed += step;
    }
    return true;
  }

  Result<Attempt> run(Role role, const std::string& name) override {
    saved_streak_ = streak_;
    risk_a_kill();
    if (role == Role::finalize) return finalize();
    Item& item = items_.at(name);
    demand(item.records == 0, Invariant::each_item_once, "a recorded item was run again");
    if (role == Role::check) {
      return Attempt{chance_.percent(10) ? Verdict::done : Verdict::command_failed, "--check"};
    }
    Attempt attempt =
        role == Role::work
            ? work_on(name, item)
            : Attempt{chance_.percent(10) ? Verdict::command_failed : Verdict::done, "--verify"};
    item.succeeded = attempt.verdict == Verdict::done;
    if (!item.succeeded || role == Role::verify || !plan_.policy.has_verify) {
      count_toward_breaker(attempt.verdict);
    }
    risk_a_kill();
    return attempt;
  }

  Result<> checkpoint(const Manifest& manifest, const std::string& subject) override {
    risk_a_kill();
    trace_.note(run_.elapsed, "git", "{}", subject);
    for (auto& [name, item] : items_) {
      if (!subject.starts_with("progress: " + name + " (")) continue;
      const bool ok = subject.ends_with("(ok)");
      demand(++item.records == 1, Invariant::each_item_once, "an item was recorded twice");
      demand(edits_of_ == (ok ? name : "") && (!ok || item.succeeded), Invariant::each_item_once,
             "a commit has other edits than those of its item's good attempt");
      break;
    }
    manifest_ = manifest;
    edits_of_.clear();
    const bool killed = chance_.percent(plan_.kills);
    run_.probes.hit("batch_killed_before_commit", killed);
    if (killed) throw Killed{};
    return {};
  }

  Result<std::optional<std::string>> freeze(const std::string& /*item*/,
                                            std::string_view /*reason*/) override {
    risk_a_kill();
    return std::exchange(edits_of_, "").empty() ? std::nullopt : std::optional{"a-freeze"};
  }

  Result<> save(const Breaker& breaker) override {
    risk_a_kill();
    breaker_ = breaker;
    saved_streak_ = streak_;
    return {};
  }

  void show_progress(const Manifest& /*manifest*/, const std::string& /*item*/) override {}
  void say(const std::string& line) override { trace_.note(run_.elapsed, "runner", "{}", line); }
  void notify(const std::string& /*subject*/, const std::string& /*body*/) override {}

 private:
  struct Item {
    Verdict nature = Verdict::done;
    bool succeeded = false;
    int records = 0;
  };

  /// The world's own count of failures in a row.
  struct Streak {
    int length = 0;
    Instant last;
  };

  void demand(bool holds, Invariant invariant, std::string_view otherwise) {
    if (holds || run_.violation) return;
    run_.violation = {invariant, std::string{otherwise}};
    trace_.note(run_.elapsed, "check", "VIOLATION of {}: {}", name_of(invariant), otherwise);
  }

  /// By way of its file's text, as a new run gets it.
  [[nodiscard]] Breaker load_breaker() const {
    return cctask::parse_breaker(ccguard::to_text(json_of(breaker_))).value();
  }

  void heal() {
    plan_.flaky = plan_.mishaps = plan_.kills = 0;
    down_ = false;
    weather_changes_at_ = Instant::max();
  }

  void risk_a_kill() {
    if (run_.violation || chance_.percent(plan_.kills)) throw Killed{};
  }

  /// Outages have a stream of their own, so every policy meets the same ones.
  bool api_is_down() {
    while (weather_changes_at_ <= now()) {
      down_ = !down_;
      weather_changes_at_ +=
          weather_.between(1s, 2 * (down_ ? plan_.outage : plan_.between_outages));
    }
    return down_;
  }

  Attempt work_on(const std::string& name, const Item& item) {
    demand(streak_.length < plan_.policy.threshold || now() >= streak_.last + plan_.policy.cooldown,
           Invariant::no_call_while_open, "a worker was started while the breaker had to be open");
    demand(edits_of_.empty(), Invariant::each_item_once,
           "an attempt began among an earlier one's edits");
    edits_of_ = name;
    Attempt attempt{item.nature, "its own fault"};
    if (now() < limit_resets_at_) {
      attempt = {Verdict::usage_limit, "a usage limit", limit_resets_at_};
    } else if (api_is_down() || chance_.percent(plan_.flaky)) {
      attempt = {Verdict::api_error, "an API error"};
    } else if (chance_.percent(plan_.mishaps)) {
      attempt = {chance_.pick(std::array{Verdict::usage_limit, Verdict::silent,
                                         Verdict::local_fault, Verdict::interrupted}),
                 "a mishap"};
      if (attempt.verdict == Verdict::usage_limit) {
        attempt.resets_at = limit_resets_at_ = now() + chance_.between(1min, 5h);
      }
    }
    run_.probes.hit("batch_limit_wait", attempt.verdict == Verdict::usage_limit);
    trace_.note(run_.elapsed, "worker", "item {}", name);
    run_.elapsed += attempt.verdict == Verdict::api_error
                        ? time_to_fail
                        : chance_.between(plan_.item_time / 2, plan_.item_time * 3 / 2);
    run_.wasted_attempts += attempt.verdict == Verdict::done ? 0 : 1;
    return attempt;
  }

  void count_toward_breaker(Verdict verdict) {
    if (verdict == Verdict::done || verdict == Verdict::too_large ||
        verdict == Verdict::out_of_scope) {
      streak_ = {};
    }
    if (verdict != Verdict::api_error && verdict != Verdict::command_failed &&
        verdict != Verdict::silent) {
      return;
    }
    streak_ = {streak_.length + 1, now()};
    run_.openings += streak_.length == plan_.policy.threshold ? 1 : 0;
    run_.probes.hit("batch_breaker_opened", streak_.length == plan_.policy.threshold);
    run_.probes.hit("batch_trial_failed", streak_.length > plan_.policy.threshold);
  }

  Attempt finalize() {
    demand(manifest_->count(Standing::completed) == items_.size() && finalizations_ == 0,
           Invariant::finalize_last, "--finalize ran before the last item, or a second time");
    if (chance_.percent(plan_.mishaps)) return {Verdict::command_failed, "it failed"};
    ++finalizations_;
    run_.probes.hit("batch_finalized");
    risk_a_kill();
    return {};
  }

  /// Once told that --finalize is in doubt, the user looks at what it did, and mends the manifest.
  void come_back() {
    run_.elapsed += chance_.between(0s, 2 * plan_.come_back_after);
    const bool in_doubt = manifest_->finalization() == cctask::Finalization::begun;
    if (!in_doubt || !std::exchange(was_in_doubt_, in_doubt)) return;
    run_.probes.hit("batch_finalize_in_doubt");
    manifest_->set_finalization(
        finalizations_ > 0 ? cctask::Finalization::done : cctask::Finalization::not_begun, now());
    was_in_doubt_ = false;
  }

  BatchPlan plan_;
  Trace trace_;
  Random chance_{plan_.seed, 100};
  Random weather_{plan_.seed, 101};
  std::map<std::string, Item> items_;
  std::optional<Manifest> manifest_;
  Breaker breaker_;
  std::string edits_of_;  ///< The item whose edits are in the work tree.
  Streak streak_;
  Streak saved_streak_;  ///< As of the runner's last chance to save its breaker.
  bool down_ = true;
  Instant weather_changes_at_ = world_start;
  Instant limit_resets_at_;
  int finalizations_ = 0;
  bool was_in_doubt_ = false;
  BatchRun run_;
};

}  // namespace

BatchPlan generate_batch(std::uint64_t seed) {
  Random random{seed, 102};
  const auto sometimes = [&](int most) { return random.percent(50) ? random.between(1, most) : 0; };
  return {
      .seed = seed,
      .policy = {random.between(1, 4), random.between(0s, 900s), random.between(1, 4),
                 random.between(1, 6), random.percent(30), random.percent(30), random.percent(60)},
      .items = random.between(1, 6),
      .between_outages = random.between(10min, 2h),
      .flaky = sometimes(30),
      .bad_items = sometimes(30),
      .mishaps = sometimes(30),
      .kills = sometimes(8),
      .come_back_after = random.between(0s, 10min)};
}

BatchRun simulate_batch(const BatchPlan& plan, const BatchRunner& runner,
                        Trace::Listener timeline) {
  return SimulatedWorkshop{plan, std::move(timeline)}.run_until_finished(runner);
}

}  // namespace ccsim
