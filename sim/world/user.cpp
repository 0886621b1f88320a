// The person at a session, or the script that runs it.
#include <algorithm>

#include "sim/world/client.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

constexpr Duration longest_patience = 5h;
constexpr int max_tries = 1000;

Task<TurnEnd> see_turn_through(Client& client, const TurnPlan& plan) {
  World& world = client.world;
  Progress progress{plan.steps};
  bool bypass = plan.bypass;
  for (int tries = 1;; ++tries) {
    ++client.typed_prompts;
    world.note(client.name, "prompt{}", std::string_view{bypass ? " with [guard-bypass]" : ""});
    const TurnEnd end = co_await converse(client, Author::person, bypass, progress);
    world.note(client.name, "turn {}", name_of(end));
    world.probes.hit("prompt_refused", end == TurnEnd::refused);
    world.probes.hit("turn_stopped", end == TurnEnd::stopped);
    const bool gives_up =
        plan.when_blocked == WhenBlocked::give_up || client.headless() || tries == max_tries;
    if (end == TurnEnd::answered || gives_up) co_return end;

    const bool blocked = end == TurnEnd::refused || end == TurnEnd::stopped;
    bypass = blocked && !bypass && plan.when_blocked == WhenBlocked::bypass;
    Duration pause = client.random.between(1s, 60s);
    if (!bypass) pause += std::min(world.until_next_reset().value_or(0s), longest_patience);
    if (blocked) world.measures.blocked += pause;
    co_await world.scheduler.sleep(pause);
  }
}

Task<> exit_when_done(Client& client) {
  World& world = client.world;
  while (client.in_background > 0 && !client.exit_code) {
    co_await world.scheduler.wait(client.changed);
  }
  TurnEnd& end = client.turn_ends.back();
  if (client.exit_code) end = TurnEnd::ended;
  client.exit_code = client.exit_code.value_or(end == TurnEnd::failed ? 1 : 0);
  world.note(client.name, "exits {}", *client.exit_code);
  if (end == TurnEnd::refused || end == TurnEnd::stopped) {
    world.witness->on_lost_work("an unattended run exited 0 with no answer");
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
    co_await world.scheduler.sleep(client.plan.turns[turn].after);
    const TurnEnd end = co_await see_turn_through(client, client.plan.turns[turn]);
    client.turn_ends[turn] = end;
  }
  if (client.headless()) co_await exit_when_done(client);
}

}  // namespace ccsim
