// A workflow's run: its agents' restarts, the usage-limit pause, and resume.
#include <algorithm>
#include <map>

#include "sim/world/client.hpp"
#include "sim/world/timers.hpp"

namespace ccsim {
namespace {

constexpr int max_pauses = 2;
constexpr Duration sibling_delay = 5s;

/// Agents are replayed in start order, up to the first that failed or whose prompt changed. Later
/// clients keep what finished beside the one that failed, too.
std::set<AgentKey> reusable(const Journal& journal, std::optional<int> changed, Version version) {
  std::set<AgentKey> saved;
  std::optional<int> failed_stage;
  for (int place = 0; const AgentKey& key : journal.started) {
    const int stage = key.front();
    if (changed == place++ || failed_stage.value_or(stage) != stage) break;
    if (journal.completed.contains(key)) {
      saved.insert(key);
      continue;
    }
    const StageKind kind = (*journal.script)[static_cast<std::size_t>(stage)].kind;
    if (kind == StageKind::sequence || version < since::resume_keeps_siblings) break;
    failed_stage = stage;
  }
  return saved;
}

class WorkflowRun {
 public:
  WorkflowRun(Client& client, const std::vector<Stage>& script,
              std::optional<std::set<AgentKey>> saved, Launch launch)
      : client_{client},
        world_{client.world},
        journal_{&script},
        saved_{std::move(saved)},
        launch_{launch} {}

  Task<> run() {
    const auto& script = *journal_.script;
    for (stage_ = 0; stage_ < std::ssize(script) && failure_.empty(); ++stage_) {
      const Stage& stage = script[static_cast<std::size_t>(stage_)];
      first_agent_ = 0;
      cache_is_warm_ = stage.kind == StageKind::sequence;
      for (int item = 0; item < std::ssize(stage.agents) && failure_.empty(); ++item) {
        ++open_items_;
        if (stage.kind == StageKind::sequence) {
          co_await run_item(stage, item);
        } else {
          world_.scheduler.spawn(run_item(stage, item));
        }
      }
      while (open_items_ > 0) co_await world_.scheduler.wait(changed_);
    }
    if (!failure_.empty() && !client_.exit_code) {
      world_.note(client_.name, "the workflow failed: {}", failure_);
      world_.probes.hit("workflow_failed");
      world_.outcome.failures.emplace_back(failure_);
      delivery_ = {};
    }
    if (failure_.empty()) {
      world_.note(client_.name, "the workflow ends: {} results, {} null", delivery_.results,
                  delivery_.null_results);
    }
    const auto kept = reusable(journal_, std::nullopt, client_.setup().version);
    for (const auto& [key, requests] : paid_for_result_) {
      if (!kept.contains(key)) world_.measures.wasted_on_resume += requests;
    }
    client_.journal = journal_;
    delivery_.planned = launch_.planned;
    delivery_.lineage.in_workflow = true;
    delivery_.from.tool_use = launch_.tool_use;
    // Without the mod, nothing ties a workflow to the turn that started it.
    delivery_.bypassed =
        has_mod(client_) ? launch_.bypassed : std::min(launch_.bypassed, Certainty::maybe);
    co_await report_back(client_, delivery_);
  }

 private:
  Task<> run_item(const Stage& stage, int item) {
    const int depth = stage.kind == StageKind::pipeline ? stage.depth : 1;
    Ending ending;
    for (int level = 0; level < depth && !ending.failed; ++level) {
      const AgentKey key{stage_, item, level};
      ending = co_await call_agent(stage.agents[static_cast<std::size_t>(item)], key);
    }
    if (!ending.failed) {
      ++(ending.empty ? delivery_.empty_results : delivery_.results);
    } else if (stage.kind == StageKind::sequence && !ending.thrown.empty()) {
      failure_ = ending.thrown;
    } else {
      ++delivery_.null_results;
    }
    --open_items_;
    world_.scheduler.notify(changed_);
  }

  struct Ending {
    bool failed = false;
    bool empty = false;
    std::string_view thrown;  ///< After an API error nothing is: `agent()` gives null.
  };

  Task<Ending> call_agent(const AgentPlan& plan, AgentKey key) {
    Ending ending;
    const bool reused = saved_ && saved_->contains(key);
    while (!reused && (running_ == client_.setup().concurrency || paused_ > 0)) {
      co_await world_.scheduler.wait(changed_);
    }
    journal_.started.push_back(key);
    if (reused) {
      ++world_.measures.reused_results;
      world_.probes.hit("result_reused");
      world_.note(client_.name, "reuses the result of agent {} of stage {}", key[1] + 1,
                  key[0] + 1);
    } else {
      ++running_;
      Actor actor = co_await spawn_agent(client_, launch_, Starter::workflow);
      actor.stall_window = stall_window(client_.setup(), plan.stall_window);
      co_await follow_first_sibling(actor);
      ending = co_await attempt_until_done(actor, plan);
      world_.measures.failed_agents += ending.failed ? 1 : 0;
      if (!ending.failed) paid_for_result_[key] = actor.paid_requests;
      --running_;
      world_.scheduler.notify(changed_);
    }
    if (!ending.failed) journal_.completed.insert(key);
    co_return ending;
  }

  /// Siblings wait for the first one's response, which puts their common prompt in the cache.
  Task<> follow_first_sibling(Actor& actor) {
    if (first_agent_ == 0) first_agent_ = actor.id.agent;
    if (cache_is_warm_ || actor.id.agent == first_agent_) co_return;
    actor.gated = false;
    const Duration deadline = world_.scheduler.elapsed() + sibling_delay;
    while (!cache_is_warm_ && world_.scheduler.elapsed() < deadline) {
      co_await world_.scheduler.wait(changed_, deadline - world_.scheduler.elapsed());
    }
  }

  Task<Ending> attempt_until_done(Actor& actor, const AgentPlan& plan) {
    const Asker ask = [this](Actor& asker, std::optional<Trouble> trouble) {
      return request_across_pauses(asker, trouble);
    };
    Ending ending;
    std::set<AgentEnd> ends;
    for (std::size_t attempt = 0; attempt < max_attempts; ++attempt) {
      if (attempt > 0) {
        ++world_.outcome.restarts;
        world_.note(actor.name, "restarts (attempt {})", attempt + 1);
        actor.gated = false;
      }
      // The trouble was the network's, so it does not come back on a resume.
      std::optional<Trouble> trouble;
      if (!saved_ && attempt < plan.troubles.size()) trouble = plan.troubles[attempt];
      const AgentEnd end = co_await attempt_task(client_, actor, plan, trouble, ask);
      if (end != AgentEnd::result) {
        world_.measures.wasted_on_restarts += std::exchange(actor.paid_requests, 0);
      }
      if (end != AgentEnd::stalled && end != AgentEnd::lost && end != AgentEnd::restarted) {
        note_end(client_, actor, end);
        ending.empty = end == AgentEnd::empty;
        ending.failed = end != AgentEnd::result && !ending.empty;
        co_return ending;
      }
      world_.probes.hit("stall_restart", end == AgentEnd::stalled);
      world_.probes.hit("reply_lost", end == AgentEnd::lost);
      world_.probes.hit("manual_restart", end == AgentEnd::restarted);
      ends.insert(end);
      if (attempt + 1 == max_attempts) note_end(client_, actor, end);
    }
    world_.probes.hit("all_attempts_failed");
    ending = {.failed = true, .thrown = mixed_endings};
    if (ends.size() == 1 && ends.contains(AgentEnd::stalled)) ending.thrown = all_stalled;
    if (ends.size() == 1 && ends.contains(AgentEnd::lost)) ending.thrown = all_lost;
    co_return ending;
  }

  Task<Answer> request_across_pauses(Actor& actor, std::optional<Trouble> trouble) {
    for (;;) {
      const Answer answer = co_await request_step(client_, actor, trouble);
      if (answer == Answer::answered && !std::exchange(cache_is_warm_, true)) {
        world_.scheduler.notify(changed_);
      }
      if (answer != Answer::wall) co_return answer;
      const bool goes_on = co_await pause(actor);
      if (!goes_on) co_return answer;
    }
  }

  /// All the agents that hit one wall share one pause.
  Task<bool> pause(const Actor& actor) {
    const auto reset = waitable_reset(client_, since::usage_pause);
    if (!reset || (paused_ == 0 && pauses_++ >= max_pauses)) {
      world_.probes.hit("pause_refused");
      co_return false;
    }
    world_.probes.hit("workflow_paused");
    world_.note(actor.name, "waits for the usage limit to reset");
    ++paused_;
    const bool goes_on = co_await await_reset(client_, *reset + delay_after_reset);
    --paused_;
    world_.probes.hit("pause_turned_off", !goes_on);
    world_.scheduler.notify(changed_);
    co_return goes_on;
  }

  Client& client_;
  World& world_;
  Journal journal_;
  std::optional<std::set<AgentKey>> saved_;  ///< On a resume.
  Launch launch_;
  std::map<AgentKey, int> paid_for_result_;
  Delivery delivery_;
  std::string_view failure_;
  Signal changed_;
  int stage_ = 0;
  int open_items_ = 0;
  int running_ = 0;
  int paused_ = 0;
  int pauses_ = 0;
  int first_agent_ = 0;
  bool cache_is_warm_ = false;
};

Task<> run_workflow(Client& client, const Step& step, Launch launch) {
  std::optional<WorkflowRun> run;
  if (step.kind == StepKind::resume) {
    auto saved = reusable(*client.journal, step.changed, client.setup().version);
    client.world.note(client.name, "the workflow resumes, with {} saved results", saved.size());
    run.emplace(client, *client.journal->script, std::move(saved), launch);
  } else {
    client.world.note(client.name, "a workflow starts");
    run.emplace(client, step.stages, std::nullopt, launch);
  }
  co_await run->run();
}

}  // namespace

Task<> start_workflow(Client& client, const Step& step, Launch launch) {
  if (step.kind == StepKind::resume && !client.journal) co_return;
  ++client.in_background;
  client.world.launch(run_workflow(client, step, launch));
}

}  // namespace ccsim
