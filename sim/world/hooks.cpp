// How the client runs the gate, and waits while it holds.
#include <algorithm>

#include "guard/hook/gate.hpp"
#include "sim/world/client.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

constexpr Duration longest_between_looks = 1h;

/// The client waits 20 minutes for the mod at a tool, so the mod refuses the tool before then.
constexpr Duration longest_tool_hold = 19min;

void count_hold(World& world, Actor& actor, const GateCall& call) {
  ++actor.holds;
  ++world.measures.holds;
  const bool in_main_loop = !call.in_agent();
  world.probes.hit("agent_held", call.in_agent());
  world.probes.hit("first_request_held", call.in_agent() && actor.paid_requests == 0);
  world.probes.hit("report_held", in_main_loop && call.author == Author::report);
  world.probes.hit("continuation_held", in_main_loop && call.author == Author::continuation);
  world.probes.hit("tick_held", in_main_loop && call.author == Author::schedule);
  world.probes.hit("compaction_held",
                   call.hook == Hook::compaction || call.hook == Hook::mod_compaction);
  world.probes.hit("fetch_held", call.hook == Hook::mod_tool);
  world.probes.hit("foreground_agent_held", actor.in_foreground);
  world.probes.hit("held_after_failure", call.hook == Hook::after_failure);
  world.probes.hit("headless_held", call.kind == SessionKind::headless);
}

/// Those of an agent's hooks that cannot keep it back without harm vouch for nothing.
bool can_keep_back(const GateCall& call) {
  return !call.in_agent() || (call.hook != Hook::after_batch && call.hook != Hook::agent_start);
}

/// A hook that holds has nowhere to say why, but on the stderr of `claude -p`. The refusal of a
/// tool or of a side request keeps nobody waiting.
bool must_tell_why(const GateCall& call, const std::optional<Reply>& reply) {
  if (!reply) return is_mod_event(call.hook) || call.kind == SessionKind::headless;
  return !reply->passes() && call.hook != Hook::mod_tool && call.hook != Hook::mod_side_request;
}

/// The client runs its SessionEnd hooks on SIGTERM, and prints the stderr of one that fails.
bool is_told_at_exit(World& world, GateCall call) {
  call.hook = Hook::session_end;
  IoFault none;
  return world.guard.start_gate(call)->step(world.now(), none).value_or(Reply{}).tells_why;
}

struct GateLook {
  std::optional<Reply> reply;
  Duration next_within;  ///< If it holds, it looks again by then.
};

GateLook step_gate(World& world, Actor& actor, GateProcess& process, const GateCall& call,
                   std::optional<Instant> held_since) {
  IoFault fault = world.draw_io_fault(false);
  const auto reply = process.step(world.now(), fault);
  if (is_mod_event(call.hook) == call.mod && can_keep_back(call)) actor.faulted = fault.struck;
  world.witness->on_gate({call, reply, held_since, fault.struck, process.awaits_idle()});
  const bool begins_wait = reply || (!held_since && !process.awaits_idle());
  if (begins_wait && must_tell_why(call, reply)) {
    bool was_told = reply ? reply->tells_why : process.has_told_why();
    if (reply && reply->terminates) was_told |= is_told_at_exit(world, call);
    if (!fault.struck) world.witness->on_wait(call.session, was_told);
  }
  // The call fails just this once, so the next look may do what this one could not.
  const bool met_error = fault.struck && fault.kind == IoFault::Kind::error;
  return {reply, met_error ? ccguard::hold_poll : longest_between_looks};
}

/// Esc ends a hold of the main loop, or of an agent that it waits for. It ends a hook on the
/// client's own prompt too, but the client submits that again at once.
bool yields_to_escape(const Actor& actor, const GateCall& call) {
  return call.attended() && (!call.in_agent() || actor.in_foreground) &&
         (call.hook != Hook::prompt || call.author == Author::person);
}

Duration timeout_of(const Client& client, Hook hook) {
  if (hook == Hook::mod_tool) return longest_tool_hold;
  return is_mod_event(hook) ? world_lifetime : client.setup().hook_timeout;
}

/// A real hold looks twice a second. To keep runs short, this one looks only at those times at
/// which something may have changed, after a look that met an error, and now and then besides.
Task<HookResult> sit_out_hold(Client& client, Actor& actor, GateCall call,
                              std::unique_ptr<GateProcess> process, GateLook last) {
  World& world = client.world;
  const Instant held_since = world.now();
  const Duration began = world.scheduler.elapsed();
  const int escapes = world.escapes;
  const bool on_stall_clock = actor.stall_window && call.hook == Hook::after_batch;
  const Duration timeout = timeout_of(client, call.hook);
  const Duration limit = on_stall_clock ? std::min(timeout, *actor.stall_window) : timeout;

  std::optional<HookResult> result;
  Duration held{};
  while (!result) {
    client.is_ending |= process->awaits_idle();
    const Duration quiet =
        std::min({limit - held, world.until_next_reset().value_or(limit),
                  world.until_more_is_released().value_or(limit), last.next_within});
    if (!process->awaits_idle() || client.has_work_in_hand()) {
      co_await world.scheduler.wait(world.stirred, quiet);
    }
    held = world.scheduler.elapsed() - began;
    const Duration to_next_look =
        (ccguard::hold_poll - held % ccguard::hold_poll) % ccguard::hold_poll;
    if (to_next_look > 0s) co_await world.scheduler.sleep(to_next_look);
    held += to_next_look;

    if (process->awaits_idle() && !client.has_work_in_hand()) {
      world.probes.hit("run_end_waits_for_work");
      call.work_in_hand = false;
      call.held_since = held_since;
      process.reset();
      process = world.guard.start_gate(call);
    }
    if (client.exit_code) {
      result = {{}, HookEnd::client_gone};
    } else if (world.escapes != escapes && yields_to_escape(actor, call)) {
      result = {{}, HookEnd::escaped};
    } else if (held >= limit) {
      result = {{}, limit < timeout ? HookEnd::stalled : HookEnd::timed_out};
    } else if (last = step_gate(world, actor, *process, call, held_since); last.reply) {
      result = {*last.reply};
    }
  }
  world.measures.blocked += held;
  world.probes.hit("hold_outlasts_stall_window", actor.stall_window && held > *actor.stall_window);
  world.probes.hit("background_held_past_max_hold",
                   call.kind == SessionKind::background && held > world.settings.max_hold);
  co_return *result;
}

Task<HookResult> run_gate(Client& client, Actor& actor, GateCall call) {
  World& world = client.world;
  auto process = world.guard.start_gate(call);
  const GateLook first = step_gate(world, actor, *process, call, std::nullopt);
  if (first.reply) co_return HookResult{*first.reply};
  world.note(actor.name, "{}: held", name_of(call.hook));
  count_hold(world, actor, call);
  const HookResult result = co_await sit_out_hold(client, actor, call, std::move(process), first);
  constexpr std::array<std::string_view, 5> endings{"released", "timed out", "stalled", "Esc",
                                                    "client gone"};
  world.note(actor.name, "{}: {}", name_of(call.hook),
             endings.at(static_cast<std::size_t>(result.end)));
  world.probes.hit("hold_timed_out", result.end == HookEnd::timed_out);
  world.probes.hit("hold_escaped", result.end == HookEnd::escaped);
  world.probes.hit("uninstall_ends_hold", !world.settings.installed);
  co_return result;
}

void terminate(Client& client) {
  World& world = client.world;
  world.probes.hit("run_ended");
  world.probes.hit("pid_1_ended", client.plan.pid_1);
  world.probes.hit("tool_killed", client.tools_running > 0);
  world.note(client.name, "SIGTERM");
  client.exit_code = 143;
  world.measures.killed_tools += client.tools_running;
  if (client.plan.kind == SessionKind::background) {
    world.note(client.name, "is restarted, and sits idle");
    world.witness->on_lost_work("a background session was killed, and left idle");
  } else if (has_mod(client) && client.has_work_in_hand()) {
    world.witness->on_lost_work("a run was ended while a tool ran or a request was in flight");
  }
  world.scheduler.notify(world.stirred);
  world.scheduler.notify(client.changed);
}

}  // namespace

GateCall from_session(const Client& client, const Actor& actor, GateCall call) {
  const bool is_input =
      call.hook == Hook::prompt || call.hook == Hook::mod_prompt || call.hook == Hook::mod_command;
  if (!is_input && !actor.is_beside_turn) call.author = client.author;
  if (call.hook == Hook::mod_step || call.hook == Hook::mod_tool ||
      call.hook == Hook::mod_compaction) {
    call.bypass = actor.saw_bypass_word;
  }
  call.asker = actor.id;
  call.lineage = actor.lineage;
  call.session = client.session_id;
  call.process = client.process;
  call.turn = client.turn;
  if (call.hook != Hook::mod_command) call.typed = client.typed;
  call.work_in_hand = client.has_work_in_hand();
  call.mod = has_mod(client);
  call.kind = client.plan.kind;
  call.entrypoint = client.plan.entrypoint;
  call.credential = client.plan.credential;
  call.api_key = client.plan.api_key;
  call.pid_1 = client.plan.pid_1;
  call.batch = client.plan.batch;
  call.bypassed = actor.bypassed;
  // Nothing ties the new session to what was begun in the one before `/clear`.
  if (client.work_outlived_clear && client.had_bypass &&
      (call.in_agent() || call.author == Author::report)) {
    call.bypassed = Certainty::maybe;
  }
  return call;
}

Task<HookResult> ask_gate(Client& client, Actor& actor, GateCall call) {
  World& world = client.world;
  if (client.exit_code) co_return HookResult{{}, HookEnd::client_gone};
  if (is_mod_event(call.hook) ? !has_mod(client) : !world.settings.installed) {
    co_return HookResult{};
  }
  call = from_session(client, actor, call);
  HookResult result = co_await run_gate(client, actor, call);
  if (can_keep_back(call)) actor.gated = result.end == HookEnd::replied;
  if (result.winds_down) {
    ++world.measures.wind_downs;
    world.probes.hit(call.in_agent() ? Probe{"agent_wound_down"} : Probe{"turn_wound_down"});
    world.note(actor.name, "is told to wind down");
  }
  if (result.passes()) co_return result;
  // After a tool that the mod refuses, the step decides anew.
  actor.blocked |= call.hook != Hook::mod_tool;
  ++world.measures.stops;
  world.note(actor.name, "{}: blocked", name_of(call.hook));
  if (result.terminates) {
    terminate(client);
    result.end = HookEnd::client_gone;
  }
  co_return result;
}

void finish_work(Client& client, int& count) {
  --count;
  if (client.is_ending && !client.has_work_in_hand()) {
    client.world.scheduler.notify(client.world.stirred);
  }
}

}  // namespace ccsim
