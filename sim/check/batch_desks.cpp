// The simulated workshop's steps: which act each plays, and what that leaves at its desk.
#include "sim/check/batch_workshop.hpp"

namespace ccsim::batch {
namespace {

using namespace std::chrono_literals;
using cctask::Step;

/// The client's own retries, before it gives up on the API.
constexpr Duration time_to_fail = 3min;

}  // namespace

SimulatedWorkshop::Desk& SimulatedWorkshop::idle_desk(DeskId id) {
  Desk& desk = desks_.at(id);
  oracle_.demand(!desk.running, Invariant::one_step_a_desk, "a desk was used while its step ran");
  if (run_.violation) throw Killed{};
  return desk;
}

void SimulatedWorkshop::start(DeskId id, const cctask::Order& order) {
  risk_a_kill();
  Desk& desk = idle_desk(id);
  const bool takes_edits = order.step >= Step::verify && order.step <= Step::message;
  oracle_.demand(desk.is_set_up || order.step == Step::setup, Invariant::one_step_a_desk,
                 "a desk was used before its --setup");
  oracle_.demand(takes_edits ? desk.effort && desk.effort->item == order.item
                             : !desk.effort || !desk.effort->edit,
                 Invariant::each_item_once, "a step began among another attempt's edits");
  if (run_.violation) throw Killed{};

  trace_.note(run_.elapsed, "worker", "desk {}: {} on {}", id, name_of(order.step, plan_.policy),
              order.item);
  Script script = script_for(desk, order);
  script.step = order.step;
  if (order.step != Step::finalize && chance_.percent(plan_.mishaps / 12)) {
    script = {order.step, Act::fills_disk, script.length};
  }
  Performance performance = perform(script, plan_.policy);
  oracle_.demand(performance.is_cut_off_rightly, Invariant::fair_attempts,
                 "a step was cut off for no reason, or not when it was due");
  const Instant ends_at = now() + performance.length;
  desk.running = {script, std::move(performance), ends_at};
  polls_ = 0;
}

Script SimulatedWorkshop::script_for(Desk& desk, const cctask::Order& order) {
  const auto briefly = [&](bool fails, Duration most = 2s) {
    return Script{.act = fails ? Act::fails : Act::succeeds, .length = chance_.between(0s, most)};
  };
  const auto begin_effort = [&]() -> Effort& {
    return desk.effort.emplace(Effort{.item = order.item, .began = now(), .base = tip_});
  };
  switch (order.step) {
    case Step::check:
      return briefly(chance_.percent(90));
    case Step::work:
      return script_of_work(begin_effort());
    case Step::thaw: {
      const auto& finished = items_.at(order.item).finished;
      oracle_.demand(finished.has_value(), Invariant::each_item_once, "a spent freeze was thawed");
      begin_effort().is_thawed = true;
      return briefly(!finished || tip_.conflicts_with(*finished));
    }
    case Step::verify:
      if (chance_.percent(plan_.mishaps / 8)) {
        return {.act = chance_.percent(50) ? Act::falls_silent : Act::never_ends};
      }
      return briefly(desk.effort->files().is_broken || chance_.percent(plan_.bad_items / 4),
                     plan_.item_time);
    case Step::hooks:
      return briefly(chance_.percent(plan_.bad_items / 4));
    case Step::finalize:
      begin_effort();
      return script_of_finalize();
    default:
      return briefly(false);
  }
}

Script SimulatedWorkshop::script_of_work(Effort& effort) {
  const Item& item = items_.at(effort.item);
  oracle_.work_begins(effort, item.finished.has_value(), now() < guard_lifts_at_);
  if (!item.needs_no_change) {
    effort.edit = tip_.edit(++edits_made_, item.reach);
    effort.edit->is_broken = chance_.percent(plan_.bad_items / 2);
  }
  Script script{.act = item.nature,
                .length = chance_.between(plan_.item_time / 2, plan_.item_time * 3 / 2)};
  if (now() < limit_resets_at_) {
    script.act = Act::meets_limit;
  } else if (api_is_down() || chance_.percent(plan_.flaky)) {
    return {.act = Act::meets_api_error, .length = time_to_fail};
  } else if (chance_.percent(plan_.mishaps)) {
    script.act = chance_.pick(std::array{Act::meets_limit, Act::meets_guard, Act::falls_silent,
                                         Act::lacks_login, Act::lingers, Act::is_held});
  }
  if (script.act != Act::meets_limit) return script;

  if (now() >= limit_resets_at_) {
    limit_is_told_ = chance_.percent(90);
    limit_resets_at_ = std::chrono::ceil<std::chrono::seconds>(
        now() + chance_.between(1min, limit_is_told_ ? 5h : 10min));
  }
  return {.act = plan_.has_credits ? Act::uses_credits : Act::meets_limit,
          .length = chance_.between(1s, 8s),
          .resets_at = limit_is_told_ ? std::optional{limit_resets_at_} : std::nullopt};
}

Script SimulatedWorkshop::script_of_finalize() {
  oracle_.demand(finalizations_ == 0, Invariant::finalize_last, "--finalize ran a second time");
  oracle_.finalize_begins();
  if (chance_.percent(plan_.mishaps)) return {.act = Act::fails, .length = 1s};
  ++finalizations_;
  run_.probes.hit("batch_finalized");
  return {.length = plan_.item_time};
}

void SimulatedWorkshop::cancel(DeskId id) {
  auto& running = desks_.at(id).running;
  if (!running || running->performance.ending.cutoff == cctask::Cutoff::interrupt) return;
  // One that is about to end does so by itself.
  const Instant soon = now() + chance_.between(0s, 1s);
  if (running->ends_at <= soon) return;
  const Step step = running->script.step;
  *running = {{.step = step},
              {.ending = {.step = step, .exit_code = 128 + 15, .cutoff = cctask::Cutoff::interrupt},
               .truth = Truth::mishap},
              soon};
  run_.probes.hit("batch_verify_cancelled", step == Step::verify);
}

cctask::StepEnded SimulatedWorkshop::end_step(DeskId id) {
  Desk& desk = desks_.at(id);
  auto [script, performance, ends_at] = *std::exchange(desk.running, std::nullopt);
  const bool is_good = performance.truth == Truth::good;
  trace_.note(run_.elapsed, "worker", "desk {}: exit {}", id, performance.ending.exit_code);
  idle_since_ = now();
  polls_ = 0;
  desk.is_set_up |= is_good;
  if (script.step <= Step::check) return {id, std::move(performance.ending)};

  Effort& effort = desk.effort.value();
  effort.truth = performance.truth;
  effort.is_complete |= is_good;
  if (script.step == Step::work) {
    const bool may_go_on = script.act == Act::uses_credits && plan_.policy.allows_credits;
    oracle_.work_ends(effort, may_go_on ? std::nullopt : script.resets_at);
    if (script.act == Act::meets_guard) block_by_guard();
    if (script.act == Act::uses_credits || effort.truth == Truth::limited) oracle_.hindered();
    run_.probes.hit("batch_credits_refused", performance.ending.cutoff == cctask::Cutoff::credits);
  } else if (is_good && script.step == Step::thaw) {
    effort.edit = items_.at(effort.item).finished;
    run_.probes.hit("batch_thawed");
  } else if (is_good && script.step == Step::verify) {
    effort.verified.push_back(effort.files().identity);
  } else if (effort.edit && script.step == Step::hooks && chance_.percent(plan_.entangled / 4)) {
    effort.edit->id = ++edits_made_;
    effort.edit->is_broken |= chance_.percent(plan_.bad_items);
    run_.probes.hit("batch_hook_mended");
  }
  if (effort.edit) {
    performance.ending.changed.insert(effort.item);
    const auto file = effort.edit->reach.shared_file;
    if (file) performance.ending.changed.insert(shared_path(*file));
  }
  return {id, std::move(performance.ending)};
}

}  // namespace ccsim::batch
