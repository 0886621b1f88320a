// The turns of a session's main loop, whoever submits the prompt.
#include "sim/world/client.hpp"
#include "sim/world/timers.hpp"

namespace ccsim {

/// How a turn ends for the client. The wall may not be the end for the user.
struct TurnResult {
  TurnEnd end = TurnEnd::answered;
  bool at_wall = false;
};

namespace {

constexpr int max_continuations = 3;
constexpr Duration longest_oversleep = 30min;

/// Nothing if the turn goes on.
std::optional<TurnEnd> turn_end_for(const HookResult& hook) {
  if (hook.end == HookEnd::client_gone) return TurnEnd::ended;
  if (hook.end == HookEnd::escaped) return TurnEnd::interrupted;
  if (hook.refuses) return TurnEnd::refused;
  return hook.stops ? std::optional{TurnEnd::stopped} : std::nullopt;
}

std::optional<TurnEnd> turn_end_for(ToolEnd tool) {
  if (tool == ToolEnd::client_gone) return TurnEnd::ended;
  if (tool == ToolEnd::escaped) return TurnEnd::interrupted;
  return tool == ToolEnd::stopped ? std::optional{TurnEnd::stopped} : std::nullopt;
}

Task<std::optional<TurnEnd>> admit_reports(Client& client, Actor& actor) {
  std::optional<TurnEnd> end;
  while (!end && !client.reports.empty()) {
    const Delivery report = client.reports.front();
    client.reports.erase(client.reports.begin());
    const GateCall call{.author = Author::report, .bypass = client.random.percent(5)};
    const HookResult hook = co_await ask_gate(client, actor, call);
    end = turn_end_for(hook);
    if (end == TurnEnd::refused) {
      client.world.witness->on_lost_work("an agent's report was refused");
    } else {
      client.unread.results += report.results;
      client.unread.empty_results += report.empty_results;
      client.unread.null_results += report.null_results;
    }
  }
  co_return end;
}

Task<std::optional<TurnEnd>> admit_prompt(Client& client, Actor& actor, Author author,
                                          bool bypass) {
  if (author == Author::report) co_return co_await admit_reports(client, actor);
  const GateCall call{.author = author, .bypass = bypass};
  const HookResult hook = co_await ask_gate(client, actor, call);
  if (hook.refuses && author == Author::continuation) {
    client.world.witness->on_lost_work("the client's own wait for the reset was ended");
  }
  co_return turn_end_for(hook);
}

Task<std::optional<TurnEnd>> admit_compaction(Client& client, Actor& actor) {
  const GateCall call{.hook = Hook::compaction};
  const HookResult hook = co_await ask_gate(client, actor, call);
  co_return turn_end_for(hook);
}

Task<> tool_of(Client& client, const Step& step) {
  if (step.kind == StepKind::agents) return start_agents(client, step.agents);
  if (step.kind == StepKind::workflow || step.kind == StepKind::resume) {
    return start_workflow(client, step);
  }
  return run_command(client, step.tool_time);
}

void advance(Progress& progress) {
  if (++progress.calls_made == progress.steps.front().times) progress = {progress.steps.subspan(1)};
}

void count_read(Client& client) {
  Outcome& outcome = client.world.outcome;
  const Delivery read = std::exchange(client.unread, {});
  outcome.results += read.results;
  outcome.empty_results += read.empty_results;
  outcome.null_results += read.null_results;
}

/// What follows a response that is not the last. Nothing if the turn goes on.
Task<std::optional<TurnEnd>> take_step(Client& client, Actor& actor, Progress& progress) {
  const Step& step = progress.steps.front();
  const ToolResult tool =
      co_await call_tool(client, actor, tool_of(client, step), step.kind == StepKind::wakeup);
  if (tool.ran || tool.end == ToolEnd::refused) advance(progress);
  if (const auto end = turn_end_for(tool.end)) co_return end;
  client.world.probes.hit("report_mid_turn", !client.reports.empty());
  co_return co_await admit_reports(client, actor);
}

Task<TurnResult> run_turn(Client& client, Author author, bool bypass, Progress& progress) {
  Actor actor{.name = client.name};
  ++client.turn;
  std::optional<TurnEnd> end = co_await admit_prompt(client, actor, author, bypass);
  TurnResult result;
  while (!end) {
    const bool compacts =
        !progress.steps.empty() && progress.steps.front().kind == StepKind::compact;
    if (compacts) end = co_await admit_compaction(client, actor);
    if (end) break;
    const Answer answer = co_await request(client, actor);
    if (answer != Answer::answered) {
      end = answer == Answer::client_gone ? TurnEnd::ended : TurnEnd::failed;
      result.at_wall = answer == Answer::wall;
      break;
    }
    count_read(client);
    if (progress.steps.empty()) break;
    if (compacts) {
      advance(progress);
      // The mod asks again, since no hook comes between a compaction and the next request.
      if (has_mod(client)) end = co_await admit_compaction(client, actor);
    } else {
      end = co_await take_step(client, actor, progress);
    }
  }
  result.end = end.value_or(TurnEnd::answered);
  co_return result;
}

/// False if the session does not go on by itself.
Task<bool> await_continuation(Client& client) {
  World& world = client.world;
  const auto reset = waitable_reset(client, since::auto_continue);
  if (!reset) co_return false;
  const int typed_before = client.typed_prompts;
  const bool waited = co_await await_reset(client, *reset + delay_after_reset);
  const bool overslept = world.true_now() - *reset > longest_oversleep;
  world.probes.hit("overslept_reset", overslept);
  co_return waited && !overslept && client.typed_prompts == typed_before;
}

}  // namespace

Task<TurnEnd> converse(Client& client, Author author, bool bypass, Progress& progress) {
  World& world = client.world;
  for (int continuations = 0;; ++continuations) {
    while (client.busy) co_await world.scheduler.wait(client.changed);
    // A turn that was running may have taken the report in.
    if (author == Author::report && client.reports.empty()) co_return TurnEnd::answered;
    client.busy = true;
    const TurnResult result = co_await run_turn(client, author, bypass, progress);
    client.busy = false;
    world.scheduler.notify(client.changed);
    if (!result.at_wall || continuations == max_continuations) co_return result.end;

    const bool goes_on = co_await await_continuation(client);
    if (!goes_on) co_return result.end;
    world.probes.hit("auto_continued");
    world.note(client.name, "continues after the reset");
    author = Author::continuation;
    bypass = false;
  }
}

Task<> report_back(Client& client, Delivery delivery) {
  client.reports.push_back(delivery);
  Progress nothing_planned;
  co_await converse(client, Author::report, false, nothing_planned);
  --client.in_background;
  client.world.scheduler.notify(client.changed);
}

}  // namespace ccsim
