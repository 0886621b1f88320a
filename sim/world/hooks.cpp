// How the client runs the gate, and waits while it holds.
#include <algorithm>

#include "guard/hook/gate.hpp"
#include "sim/world/client.hpp"

namespace ccsim {
namespace {

std::string_view hook_name(Hook hook) {
  constexpr std::array names{"UserPromptSubmit", "PreToolUse",  "PostToolUse",
                             "PostToolBatch",    "agent.spawn", "PreCompact"};
  return names.at(static_cast<std::size_t>(hook));
}

void count_hold(World& world, const GateCall& call) {
  ++world.measures.holds;
  world.probes.hit("agent_held", call.agent != 0);
  world.probes.hit("spawn_held", call.hook == Hook::spawn);
  world.probes.hit("report_held", call.author == Author::report);
  world.probes.hit("continuation_held", call.author == Author::continuation);
  world.probes.hit("compaction_held", call.hook == Hook::compaction);
  world.probes.hit("headless_held", !call.attended);
}

std::optional<Reply> step_gate(World& world, GateProcess& process, const GateCall& call,
                               std::optional<Instant> held_since) {
  IoFault fault = world.draw_io_fault(false);
  const auto reply = process.step(world.now(), fault);
  world.witness->on_gate({call, reply, held_since, fault.struck});
  return reply;
}

/// Esc ends a hook of the main loop. It ends one on the client's own prompt too, but the client
/// submits that again at once.
bool yields_to_escape(const GateCall& call) {
  return call.attended && call.agent == 0 && call.hook != Hook::spawn &&
         call.author == Author::person;
}

/// A real hold looks twice a second. To keep runs short, this one looks only at those times at
/// which something may have changed, and once a slice besides.
Task<HookResult> sit_out_hold(Client& client, const Actor& actor, const GateCall& call,
                              GateProcess& process) {
  World& world = client.world;
  const Instant held_since = world.now();
  const Duration began = world.scheduler.elapsed();
  const int escapes = world.escapes;
  const bool on_stall_clock = actor.stall_window && call.hook == Hook::after_batch;
  // The mod's slices have no limit between them.
  const Duration timeout = call.hook == Hook::spawn ? world_lifetime : client.setup().hook_timeout;
  const Duration limit = on_stall_clock ? std::min(timeout, *actor.stall_window) : timeout;

  HookResult result;
  for (Duration held{};;) {
    const Duration quiet =
        std::min({limit - held, world.until_next_reset().value_or(limit), ccguard::hold_slice});
    co_await world.scheduler.wait(world.stirred, quiet);
    held = world.scheduler.elapsed() - began;
    const Duration to_next_look =
        (ccguard::hold_poll - held % ccguard::hold_poll) % ccguard::hold_poll;
    if (to_next_look > 0s) co_await world.scheduler.sleep(to_next_look);
    held += to_next_look;

    if (client.exit_code) {
      result.end = HookEnd::client_gone;
    } else if (world.escapes != escapes && yields_to_escape(call)) {
      result.end = HookEnd::escaped;
    } else if (held >= limit) {
      result.end = limit < timeout ? HookEnd::stalled : HookEnd::timed_out;
    } else if (const auto reply = step_gate(world, process, call, held_since)) {
      result = {*reply};
    } else {
      continue;
    }
    world.measures.blocked += held;
    world.probes.hit("hold_outlasts_stall_window",
                     actor.stall_window && held > *actor.stall_window);
    world.probes.hit("hold_outlasts_a_slice",
                     call.hook == Hook::spawn && held > ccguard::hold_slice);
    co_return result;
  }
}

}  // namespace

Task<HookResult> ask_gate(Client& client, Actor& actor, GateCall call) {
  World& world = client.world;
  HookResult result;
  if (client.exit_code) result.end = HookEnd::client_gone;
  if (client.exit_code || !world.scenario.guard.installed) co_return result;

  call.session = client.index;
  call.turn = client.turn;
  call.agent = call.hook == Hook::spawn ? 0 : actor.agent;
  call.attended = !client.headless();
  call.api_key = client.plan.api_key;
  const auto process = world.guard.start_gate(call);
  if (const auto reply = step_gate(world, *process, call, std::nullopt)) {
    result = {*reply};
  } else {
    world.note(actor.name, "{}: held", hook_name(call.hook));
    count_hold(world, call);
    result = co_await sit_out_hold(client, actor, call, *process);
    constexpr std::array<std::string_view, 5> endings{"released", "timed out", "stalled", "Esc",
                                                      "client gone"};
    world.note(actor.name, "{}: {}", hook_name(call.hook),
               endings.at(static_cast<std::size_t>(result.end)));
    world.probes.hit("hold_timed_out", result.end == HookEnd::timed_out);
    world.probes.hit("hold_escaped", result.end == HookEnd::escaped);
  }

  // An agent's PostToolBatch cannot keep it back without harm, so it vouches for nothing.
  if (actor.agent == 0 || call.hook != Hook::after_batch) {
    actor.gated = result.end == HookEnd::replied;
  }
  if (result.passes()) co_return result;
  actor.blocked = true;
  ++world.measures.stops;
  world.note(actor.name, "{}: blocked", hook_name(call.hook));
  if (result.terminates) {
    world.probes.hit("run_ended");
    world.note(client.name, "SIGTERM");
    client.exit_code = 143;
    result.end = HookEnd::client_gone;
    world.scheduler.notify(world.stirred);
    world.scheduler.notify(client.changed);
  }
  co_return result;
}

}  // namespace ccsim
