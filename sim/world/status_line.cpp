// How a session's readings reach the sensor: through the status line, and through the mod.
#include "sim/world/client.hpp"
#include "sim/world/payloads.hpp"
#include "sim/world/timers.hpp"

namespace ccsim {
namespace {

constexpr Duration debounce = 300ms;
constexpr Duration longest_delay = 20s;

bool has_status_line(const Client& client) {
  const SessionKind kind = client.plan.kind;
  return client.world.settings.installed && is_attended(kind) && kind != SessionKind::ide;
}

SensorCall snapshot(Client& client) {
  World& world = client.world;
  SensorCall call{.session = client.session_id,
                  .response = client.latest,
                  .api_time = client.api_time,
                  .session_age = std::max(world.now() - client.started_at, Duration{}),
                  .process = client.process,
                  .has_own_line = client.setup().own_hooks,
                  .cleared_from = client.cleared_from,
                  .model = client.plan.model,
                  .microdollars = microdollars_a_weight * client.plan.weight * client.responses,
                  .batch = client.plan.batch,
                  .has_mod = has_mod(client),
                  .responses = client.responses};
  for (const Window window : all_windows) {
    if ((window == Window::spend_limit) != (client.plan.payer() == Payer::gateway)) continue;
    auto& reading = call.response.readings[window];
    if (reading && reading->resets_at <= world.now()) reading.reset();
    if (world.strikes(world.scenario.faults.missing_fields)) {
      call.mangling[window] =
          world.fault_chance.pick(std::array{Mangling::missing, Mangling::null});
    } else if (world.strikes(world.scenario.faults.absurd_fields)) {
      call.mangling[window] = world.fault_chance.pick(
          std::array{Mangling::epoch_as_usage, Mangling::negative, Mangling::reset_as_word});
    }
  }
  return call;
}

void run_sensor(World& world, const SensorCall& call) {
  if (!world.settings.installed) return;
  if (world.status_line_tap && !call.requested_at) {
    world.status_line_tap(world.now(), sensor_payload(call));
  }
  IoFault fault = world.draw_io_fault(true);
  const auto shown = world.guard.sense(call, world.now(), fault);
  world.probes.hit("io_sensor_killed", fault.struck && fault.kind == IoFault::Kind::kill);
  world.probes.hit("io_sensor_failed", fault.struck && fault.kind == IoFault::Kind::error);
  world.probes.hit("io_disk_full", fault.struck && fault.kind == IoFault::Kind::full_disk);
  world.witness->on_sensor(call, shown, fault.struck);
  world.scheduler.notify(world.stirred);
}

Task<> run_sensor_late(World& world, SensorCall call) {
  co_await world.scheduler.sleep(world.fault_chance.between(1ms, longest_delay));
  run_sensor(world, call);
}

void draw_status_line(Client& client) {
  World& world = client.world;
  if (!has_status_line(client)) return;
  const SensorCall call = snapshot(client);
  const bool late = world.strikes(world.scenario.faults.late_reports);
  if (!late) run_sensor(world, call);
  if (late || world.strikes(world.scenario.faults.repeated_reports)) {
    world.scheduler.spawn(run_sensor_late(world, call));
  }
}

Task<> draw_soon(Client& client) {
  co_await client.world.scheduler.sleep(debounce);
  client.status_line_due = false;
  draw_status_line(client);
}

Task<> tick(Client& client) {
  while (!client.exit_code) {
    co_await client.world.scheduler.sleep(client.setup().refresh);
    draw_status_line(client);
  }
}

}  // namespace

bool has_mod(const Client& client) {
  return client.world.settings.installed && client.setup().mod &&
         client.setup().version >= since::mods;
}

void trigger_status_line(Client& client) {
  if (has_status_line(client) && !std::exchange(client.status_line_due, true)) {
    client.world.scheduler.spawn(draw_soon(client));
  }
}

void start_status_line(Client& client) {
  trigger_status_line(client);
  if (has_status_line(client) && client.setup().refresh > 0s) {
    client.world.scheduler.spawn(tick(client));
  }
}

void receive_unreported(Client& client, const Response& response) {
  // The client keeps the headers that came last, and they come in order unless the network says no.
  if (response.serial > client.latest.serial ||
      client.world.strikes(client.world.scenario.faults.reordered_responses)) {
    client.latest = response;
  }
}

void receive(Client& client, const Response& response, const Actor& actor, Instant requested_at,
             std::optional<Tokens> tokens) {
  receive_unreported(client, response);
  if (actor.id.agent == 0) trigger_status_line(client);
  if (!has_mod(client)) return;
  SensorCall call = snapshot(client);
  call.requested_at = requested_at;
  call.agent = actor.id.agent;
  call.tokens = tokens;
  run_sensor(client.world, call);
}

}  // namespace ccsim
