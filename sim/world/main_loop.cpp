// The turns of a session's main loop, whoever submits the prompt.
#include <algorithm>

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

std::optional<TurnEnd> turn_end_for(ToolEnd tool) {
  if (tool == ToolEnd::client_gone) return TurnEnd::ended;
  if (tool == ToolEnd::escaped) return TurnEnd::interrupted;
  return tool == ToolEnd::stopped ? std::optional{TurnEnd::stopped} : std::nullopt;
}

Task<std::optional<TurnEnd>> admit_reports(Client& client, Actor& actor, bool is_running) {
  std::optional<TurnEnd> end;
  for (bool is_first = !is_running; !end && !client.reports.empty(); is_first = false) {
    const Delivery report = client.reports.front();
    client.reports.erase(client.reports.begin());
    const GateCall call{.author = Author::report,
                        .bypass = client.random.percent(5),
                        .joins_turn = is_running,
                        .reported = report.from};
    // A turn that answers a bypassed report, and does other work too, is partly the bypass's.
    actor.bypassed = std::max(
        actor.bypassed, std::min(report.bypassed, is_first ? Certainty::yes : Certainty::maybe));
    // A turn that answers several reports works for the person if any of them does.
    if (is_first || !report.lineage.is_background()) actor.lineage = report.lineage;
    if (!is_running) actor.saw_bypass_word = call.bypass;
    end = co_await pass_gates(client, actor, call, Hook::mod_prompt);
    if (end == TurnEnd::refused) {
      client.world.witness->on_lost_work("an agent's report was refused");
    } else {
      client.unread.push_back(report);
    }
  }
  co_return end;
}

Task<std::optional<TurnEnd>> admit_prompt(Client& client, Actor& actor, Prompt prompt) {
  if (prompt.author == Author::report) co_return co_await admit_reports(client, actor, false);
  if (prompt.typed == TurnKind::shell) co_return std::nullopt;
  if (prompt.bypass) {
    client.had_bypass = actor.saw_bypass_word = true;
    actor.bypassed = actor.passes_bypass_on = Certainty::yes;
  }
  const GateCall call{.author = prompt.author, .bypass = prompt.bypass};
  const auto end = co_await pass_gates(client, actor, call, Hook::mod_prompt);
  if (end == TurnEnd::refused && prompt.author == Author::continuation) {
    client.world.witness->on_lost_work("the client's own wait for the reset was ended");
  }
  co_return end;
}

Task<> set_wakeup(Client& client, Duration length, Launch /*launch*/) {
  client.wakeup_is_set = true;
  co_await take_time(client, length);
}

Task<> run_quick_tool(Client& client, Duration length, Launch /*launch*/) {
  co_await take_time(client, length);
}

Task<> fetch(Client& client, Actor& actor, Launch /*launch*/) {
  co_await request_aside(client, actor);
}

std::vector<ToolCall> calls_of(Client& client, Actor& actor, const Step& step) {
  const auto calling = [&client](Tool tool, auto function, auto argument) {
    return ToolCall{.tool = tool, .run = std::bind_front(function, std::ref(client), argument)};
  };
  std::vector<ToolCall> calls;
  calls.reserve(step.agents.size() + 1);
  for (const AgentPlan& plan : step.agents) {
    calls.push_back(agent_call(client, actor, plan));
  }
  if (step.kind == StepKind::workflow || step.kind == StepKind::resume) {
    calls.push_back(calling(Tool::workflow, start_workflow, std::cref(step)));
  }
  if (step.kind == StepKind::wakeup) {
    calls.push_back(calling(Tool::wakeup, set_wakeup, step.tool_time));
  }
  if (step.kind == StepKind::fetch) calls.push_back(calling(Tool::fetch, fetch, std::ref(actor)));
  if (step.kind == StepKind::invalid) calls.push_back({.invalid = true});
  if (step.kind == StepKind::named) calls.push_back(calling(Tool::quick, run_quick_tool, 0ms));
  const auto add_command = [&](bool fails) {
    calls.push_back(command(client, step.tool_time, fails));
    calls.back().runs_beside = step.together;
  };
  if (step.kind == StepKind::tool || step.kind == StepKind::failing) {
    add_command(step.kind == StepKind::failing);
  }
  for (int more = 0; more < step.also; ++more) add_command(false);
  return calls;
}

void advance(Progress& progress) {
  progress.done.clear();
  if (++progress.calls_made < progress.steps.front().times) return;
  progress.steps = progress.steps.subspan(1);
  progress.calls_made = 0;
}

void count_read(Client& client) {
  Outcome& outcome = client.world.outcome;
  for (const Delivery& read : client.unread) {
    outcome.results += read.results;
    outcome.empty_results += read.empty_results;
    outcome.null_results += read.null_results;
    client.world.credit(read.planned, {.results = read.results});
  }
  client.unread.clear();
}

/// What follows a response that is not the last. Nothing if the turn goes on.
Task<std::optional<TurnEnd>> take_step(Client& client, Actor& actor, Progress& progress) {
  const Step& step = progress.steps.front();
  if (step.kind == StepKind::reply) {
    client.world.note(actor.name, "a Stop hook sends the model back");
    advance(progress);
    co_return std::nullopt;
  }
  // The model asks again for just those calls that were refused.
  std::vector<ToolCall> calls = calls_of(client, actor, step);
  for (std::size_t i = 0; i < progress.done.size(); ++i) calls[i].is_done = progress.done[i];
  client.world.probes.hit("refused_call_asked_again",
                          std::ranges::any_of(calls, &ToolCall::is_done));
  const ToolEnd tools = co_await call_tools(client, actor, calls);
  if (std::ranges::all_of(calls, &ToolCall::is_done)) {
    advance(progress);
  } else {
    progress.done.clear();
    for (const ToolCall& call : calls) progress.done.push_back(call.is_done);
  }
  if (const auto end = turn_end_for(tools)) co_return end;
  client.world.probes.hit("report_mid_turn", !client.reports.empty());
  co_return co_await admit_reports(client, actor, true);
}

/// The requests of a turn that has been let in.
Task<TurnResult> work_through(Client& client, Actor& actor, Progress& progress) {
  Probes& probes = client.world.probes;
  for (const Step* last = nullptr;;) {
    const Step* const step = progress.steps.empty() ? nullptr : &progress.steps.front();
    const bool compacts = step != nullptr && step->kind == StepKind::compact;
    if (compacts) {
      const GateCall call{.hook = Hook::compaction};
      const auto end = co_await pass_gates(client, actor, call, Hook::mod_compaction);
      if (end) co_return TurnResult{*end};
    }
    Task<Answer> asking = compacts ? request(client, actor) : request_step(client, actor);
    const Answer answer = co_await asking;
    if (last != nullptr && answer == Answer::stopped) {
      probes.hit("toolless_reply_then_blocked", last->kind == StepKind::reply);
      probes.hit("paid_tools_run_over_threshold", last->also > 0);
    }
    if (const auto end = turn_end_for(answer)) co_return TurnResult{*end, answer == Answer::wall};
    count_read(client);
    if (step == nullptr) co_return TurnResult{};
    last = step;
    if (compacts) {
      advance(progress);
      continue;
    }
    const auto end = co_await take_step(client, actor, progress);
    if (end) co_return TurnResult{*end};
  }
}

Task<TurnResult> run_turn(Client& client, Prompt prompt, Progress& progress) {
  Actor actor{.name = client.name, .planned = progress.planned, .author = prompt.author};
  begin_turn(client, prompt);
  const auto end = co_await admit_prompt(client, actor, prompt);
  TurnResult result{end.value_or(TurnEnd::answered)};
  if (!end) result = co_await work_through(client, actor, progress);
  if (result.end == TurnEnd::failed || result.end == TurnEnd::interrupted) {
    client.world.cut_short(progress.planned);
    for (const Delivery& unread : client.unread) client.world.cut_short(unread.planned);
  }
  const GateCall call{.hook = Hook::mod_turn_end};
  co_await ask_gate(client, actor, call);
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

std::optional<TurnEnd> turn_end_for(const HookResult& hook) {
  if (hook.end == HookEnd::client_gone) return TurnEnd::ended;
  if (hook.end == HookEnd::escaped) return TurnEnd::interrupted;
  if (hook.refuses) return TurnEnd::refused;
  return hook.stops ? std::optional{TurnEnd::stopped} : std::nullopt;
}

std::optional<TurnEnd> turn_end_for(Answer answer) {
  if (answer == Answer::answered) return std::nullopt;
  if (answer == Answer::client_gone) return TurnEnd::ended;
  if (answer == Answer::escaped) return TurnEnd::interrupted;
  return answer == Answer::stopped ? TurnEnd::stopped : TurnEnd::failed;
}

Task<std::optional<TurnEnd>> pass_gates(Client& client, Actor& actor, GateCall call, Hook mods) {
  const Hook hook = std::exchange(call.hook, mods);
  const HookResult mod = co_await ask_gate(client, actor, call);
  if (const auto end = turn_end_for(mod)) co_return end;
  call.hook = hook;
  const HookResult result = co_await ask_gate(client, actor, call);
  co_return turn_end_for(result);
}

void begin_turn(Client& client, Prompt prompt) {
  ++client.turn;
  client.author = prompt.author;
  client.typed = prompt.typed;
}

Task<TurnEnd> converse(Client& client, Prompt prompt, Progress& progress) {
  World& world = client.world;
  for (int continuations = 0;; ++continuations) {
    while (client.busy) co_await world.scheduler.wait(client.changed);
    // A turn that was running may have taken the report in.
    if (prompt.author == Author::report && client.reports.empty()) co_return TurnEnd::answered;
    client.busy = true;
    const TurnResult result = co_await run_turn(client, prompt, progress);
    client.busy = false;
    world.scheduler.notify(client.changed);
    if (!result.at_wall || continuations == max_continuations) co_return result.end;

    const bool goes_on = co_await await_continuation(client);
    if (!goes_on) co_return result.end;
    world.probes.hit("auto_continued");
    world.note(client.name, "continues after the reset");
    prompt = {Author::continuation};
  }
}

Task<> report_back(Client& client, Delivery delivery) {
  client.reports.push_back(delivery);
  co_await client.dawdle();
  Progress nothing_planned;
  const Prompt prompt{Author::report};
  co_await converse(client, prompt, nothing_planned);
  --client.in_background;
  client.world.scheduler.notify(client.changed);
}

}  // namespace ccsim
