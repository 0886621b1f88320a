// What the user types that is no prompt: the client's commands, and a restart with `--resume`.
#include "sim/world/client.hpp"

namespace ccsim {
namespace {

/// From one session's end until the user types in the next.
constexpr Duration time_to_type = 1s;

Task<std::optional<TurnEnd>> admit_command(Client& client, Actor& actor, TurnKind kind) {
  const GateCall call{.hook = Hook::mod_command,
                      .bypass = actor.bypassed == Certainty::yes,
                      .joins_turn = client.busy && kind != TurnKind::compact,
                      .typed = kind};
  const HookResult gate = co_await ask_gate(client, actor, call);
  co_return turn_end_for(gate);
}

Task<> end_session(Client& client) {
  Actor actor{.name = client.name};
  const GateCall call{.hook = Hook::session_end};
  co_await ask_gate(client, actor, call);
}

}  // namespace

Task<TurnEnd> ask_by_the_way(Client& client, bool bypass) {
  Actor actor{.name = client.name, .bypassed = certainly(bypass), .is_beside_turn = true};
  const auto end = co_await admit_command(client, actor, TurnKind::btw);
  client.world.probes.hit("btw_refused", end == TurnEnd::refused);
  if (end) co_return *end;
  const Answer answer = co_await request_aside(client, actor);
  const GateCall over{.hook = Hook::mod_turn_end};
  if (bypass && !client.busy) co_await ask_gate(client, actor, over);
  co_return answer == Answer::answered ? TurnEnd::answered : TurnEnd::failed;
}

Task<TurnEnd> run_idle_command(Client& client) {
  Actor actor{.name = client.name};
  const auto end = co_await admit_command(client, actor, TurnKind::command);
  co_return end.value_or(TurnEnd::answered);
}

Task<TurnEnd> compact_by_hand(Client& client) {
  World& world = client.world;
  while (client.busy) co_await world.scheduler.wait(client.changed);
  Actor actor{.name = client.name};
  client.busy = true;
  begin_turn(client, {Author::person, TurnKind::compact});
  auto end = co_await admit_command(client, actor, TurnKind::compact);
  const GateCall call{.hook = Hook::compaction};
  if (!end) end = co_await pass_gates(client, actor, call, Hook::mod_compaction);
  world.probes.hit("compact_refused", end == TurnEnd::refused);
  if (!end) {
    const Answer answer = co_await request(client, actor);
    end = turn_end_for(answer);
  }
  client.busy = false;
  world.scheduler.notify(client.changed);
  co_return end.value_or(TurnEnd::answered);
}

Task<> clear_conversation(Client& client) {
  World& world = client.world;
  while (client.busy) co_await world.scheduler.wait(client.changed);
  world.note(client.name, "/clear");
  co_await run_idle_command(client);
  co_await end_session(client);
  client.cleared_from = client.session_id;
  client.session_id += static_cast<int>(world.scenario.sessions.size());
  client.started_at = world.now();
  client.api_time = {};
  client.responses = 0;
  client.unread.clear();
  client.work_outlived_clear |= client.in_background > 0;
  world.witness->on_clear(client.index);
  trigger_status_line(client);
  co_await world.scheduler.sleep(time_to_type);
}

Task<> quit_and_resume(Client& client) {
  World& world = client.world;
  while (client.busy || client.in_background > 0) co_await world.scheduler.wait(client.changed);
  world.note(client.name, "quits, and starts again with --resume");
  co_await end_session(client);
  client.process += static_cast<int>(world.scenario.sessions.size());
  client.latest = client.plan.startup_reading ? read_limits(client) : Response{};
  world.probes.hit("session_resumed");
  trigger_status_line(client);
  co_await world.scheduler.sleep(time_to_type);
}

}  // namespace ccsim
