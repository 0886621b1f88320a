// The person at a session, or the script that runs it.
#include <algorithm>

#include "sim/world/client.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

constexpr Duration longest_patience = 5h;
constexpr int max_tries = 1000;

Task<> suggest_prompt(Client& client) {
  Actor actor{.name = client.name + "/suggestion", .is_beside_turn = true, .is_aside = true};
  const GateCall call{.hook = Hook::mod_side_request};
  const HookResult gate = co_await ask_gate(client, actor, call);
  client.world.probes.hit("side_request_refused", gate.refuses);
  if (gate.passes()) co_await request_aside(client, actor);
}

Task<TurnEnd> type(Client& client, TurnKind kind, bool bypass, Progress& progress) {
  World& world = client.world;
  world.note(client.name, "{}{}", name_of(kind),
             std::string_view{bypass ? " with [guard-bypass]" : ""});
  if (kind == TurnKind::btw) co_return co_await ask_by_the_way(client, bypass);
  if (kind == TurnKind::command) co_return co_await run_idle_command(client);
  if (kind == TurnKind::compact) co_return co_await compact_by_hand(client);
  ++client.typed_prompts;
  const Prompt prompt{Author::person, kind, bypass};
  const TurnEnd end = co_await converse(client, prompt, progress);
  if (end == TurnEnd::stopped) {
    world.probes.hit("shell_turn_stopped", kind == TurnKind::shell);
    world.probes.hit("ide_turn_stopped", client.plan.kind == SessionKind::ide);
    if (kind == TurnKind::loop && has_mod(client)) {
      world.witness->on_lost_work("a loop's first turn was stopped");
    }
  }
  if (end == TurnEnd::answered && client.setup().suggestions && is_attended(client.plan.kind)) {
    world.launch(suggest_prompt(client));
  }
  co_return end;
}

/// A self-paced loop lives for as long as each turn reaches its ScheduleWakeup.
Task<TurnEnd> keep_looping(Client& client, const TurnPlan& plan, Planned planned, TurnEnd end) {
  World& world = client.world;
  for (int tick = 0; tick < plan.ticks && std::exchange(client.wakeup_is_set, false); ++tick) {
    co_await world.scheduler.sleep(plan.every);
    world.note(client.name, "scheduled prompt");
    // Only the last tick gives the turn its end, which must not hide that an earlier one was cut
    // off.
    if (end != TurnEnd::answered) world.cut_short(planned);
    Progress progress{.steps = plan.steps, .planned = planned};
    const Prompt prompt{Author::schedule};
    end = co_await converse(client, prompt, progress);
    world.note(client.name, "turn {}", name_of(end));
    if (end == TurnEnd::answered) ++world.measures.ticks;
    // Without the mod, a scheduled prompt looks like a typed one.
    if (has_mod(client) && (end == TurnEnd::refused || end == TurnEnd::stopped)) {
      world.witness->on_lost_work("a scheduled turn was ended");
    }
  }
  co_return end;
}

Task<TurnEnd> see_turn_through(Client& client, const TurnPlan& plan, Planned planned) {
  World& world = client.world;
  if (plan.kind == TurnKind::clear) co_await clear_conversation(client);
  if (plan.kind == TurnKind::resume) co_await quit_and_resume(client);
  const bool then_prompts = plan.kind == TurnKind::clear || plan.kind == TurnKind::resume;
  const TurnKind kind = then_prompts ? TurnKind::prompt : plan.kind;
  Progress progress{.steps = plan.steps, .planned = planned};
  bool bypass = plan.bypass;
  for (int tries = 1;; ++tries) {
    const TurnEnd end = co_await type(client, kind, bypass, progress);
    world.note(client.name, "turn {}", name_of(end));
    world.probes.hit("prompt_refused", end == TurnEnd::refused);
    world.probes.hit("turn_stopped", end == TurnEnd::stopped);
    const bool gives_up = plan.when_blocked == WhenBlocked::give_up ||
                          !is_attended(client.plan.kind) || tries == max_tries;
    if (end == TurnEnd::answered || gives_up) co_return end;

    const bool blocked = end == TurnEnd::refused || end == TurnEnd::stopped;
    bypass = blocked && !bypass && plan.when_blocked == WhenBlocked::bypass && takes_bypass(kind);
    Duration pause = client.random.between(1s, client.plan.retries_within);
    if (!bypass) pause += std::min(world.until_next_reset().value_or(0s), longest_patience);
    if (blocked) world.measures.blocked += pause;
    co_await world.scheduler.sleep(pause);
  }
}

Task<> finish_unattended(Client& client) {
  World& world = client.world;
  while (client.in_background > 0 && !client.exit_code) {
    co_await world.scheduler.wait(client.changed);
  }
  TurnEnd& end = client.turn_ends.back();
  if (client.exit_code) end = TurnEnd::ended;
  if (client.headless()) {
    client.exit_code = client.exit_code.value_or(end == TurnEnd::failed ? 1 : 0);
    world.note(client.name, "exits {}", *client.exit_code);
  }
  if (end == TurnEnd::refused || end == TurnEnd::stopped) {
    world.witness->on_lost_work("an unattended run was left with no answer");
  }
}

}  // namespace

Task<> use_session(Client& client) {
  World& world = client.world;
  co_await world.scheduler.sleep(client.plan.start);
  client.started_at = world.now();
  if (client.plan.startup_reading) client.latest = read_limits(client);
  start_status_line(client);
  for (std::size_t turn = 0; turn < client.plan.turns.size(); ++turn) {
    const TurnPlan& plan = client.plan.turns[turn];
    co_await world.scheduler.sleep(plan.after);
    client.wakeup_is_set = false;
    const TurnEnd typed = co_await see_turn_through(client, plan, client.first_turn + turn);
    const TurnEnd end = co_await keep_looping(client, plan, client.first_turn + turn, typed);
    client.turn_ends[turn] = end;
  }
  if (!is_attended(client.plan.kind)) co_await finish_unattended(client);
}

}  // namespace ccsim
