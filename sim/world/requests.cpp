// The client's requests, and the API that counts them.
#include <algorithm>

#include "sim/world/client.hpp"
#include "sim/world/timers.hpp"

namespace ccsim {

/// What a paid request does before its answer.
struct Silence {
  Trouble kind = Trouble::pings_only;
  Duration length{};
  bool is_dead = false;
};

namespace {

constexpr int max_retries = 10;
constexpr Duration first_backoff = 500ms;
constexpr Duration longest_backoff = 32s;

RequestSeen announce(Client& client, Actor& actor, bool is_retry) {
  RequestSeen request{from_session(client, actor, {.hook = Hook::mod_step}),
                      actor.blocked,
                      std::exchange(actor.gated, false),
                      actor.faulted,
                      is_retry,
                      actor.is_aside,
                      !actor.is_beside_turn,
                      client.provider().cost_of(client.plan.weight)};
  client.world.witness->on_request(request);
  return request;
}

/// False at the wall.
bool pay(Client& client, Actor& actor, const RequestSeen& request) {
  World& world = client.world;
  const Readings before = client.provider().usage(world.true_now());
  const Billing billing =
      client.provider().bill(world.settings, world.true_now(), world.outcome, client.plan.weight);
  if (billing == Billing::rejected) {
    world.probes.hit("wall_hit");
    world.note(actor.name, "request: rejected at the wall");
    return false;
  }
  ++actor.paid_requests;
  world.watch_resets(client.plan.payer());
  const Readings usage = client.provider().headers(world.true_now());
  const auto points = [&](Window window) {
    return usage[window].value_or(Reading{}).used.hundredths / 100;
  };
  std::string remark;
  const std::string_view excuse = world.witness->on_charge(request, before);
  if (billing == Billing::paid_past_threshold) {
    world.measures.overshoot =
        world.measures.overshoot +
        world.provider(Payer::first_login).cost_of(client.plan.weight)[Window::five_hour];
    world.probes.hit("request_past_threshold");
    remark.append(" (past the threshold: ").append(excuse.empty() ? "no excuse" : excuse) += ')';
  } else if (!excuse.empty()) {
    remark.append(" (past a limit: ").append(excuse) += ')';
  }
  if (client.plan.payer() == Payer::gateway) {
    world.note(actor.name, "request: spend {}%{}", points(Window::spend_limit), remark);
  } else {
    world.note(actor.name, "request: 5h {}%, 7d {}%{}", points(Window::five_hour),
               points(Window::seven_day), remark);
  }
  return true;
}

/// Under a pace, the weekly threshold rises a whole number of days before the reset.
void announce_reset(World& world, Window window, Instant reset) {
  if (!world.announced_resets.insert(reset).second) return;
  if (window != Window::seven_day || !world.settings.pace) return;
  for (Instant rise = reset - 24h; rise > world.true_now(); rise -= 24h) {
    world.announced_resets.insert(rise);
  }
}

std::optional<Trouble> draw_silence(World& world) {
  if (!world.strikes(world.scenario.faults.silent_streams)) return std::nullopt;
  return world.fault_chance.pick(
      std::array{Trouble::no_headers, Trouble::no_bytes, Trouble::pings_only});
}

Silence silence_of(Client& client, std::optional<Trouble> trouble, bool streams) {
  if (const auto kind = trouble ? trouble : draw_silence(client.world)) {
    return {*kind, Duration::max(), true};
  }
  const AccountPlan& account = client.world.scenario.account;
  if (!client.random.percent(account.long_pauses)) return {};
  // Pings come through unless a proxy holds them back. Short pauses are the more common.
  const Trouble kind = streams
                           ? client.random.pick(std::array{Trouble::pings_only, Trouble::no_bytes})
                           : Trouble::pings_only;
  return {kind, client.random.between(1s, client.random.between(1s, account.longest_pause))};
}

Duration draw_latency(Client& client) {
  const AccountPlan& account = client.world.scenario.account;
  return client.random.between(account.fastest, account.slowest);
}

Task<Answer> stream_response(Client& client, const Actor& actor, Instant requested_at,
                             Duration pause) {
  const Response response = read_limits(client);
  const Duration latency = pause + draw_latency(client);
  co_await client.world.scheduler.sleep(latency);
  if (client.exit_code) co_return Answer::client_gone;
  client.api_time += latency;
  ++client.responses;
  receive(client, response, actor, requested_at, tokens_of(client.plan.model, client.plan.weight));
  co_return Answer::answered;
}

Task<Answer> request_with_retries(Client& client, Actor& actor, std::optional<Trouble> trouble) {
  World& world = client.world;
  const Instant requested_at = world.now();
  Duration silent_for{};
  Duration backoff = first_backoff;
  bool streams = true;
  for (int retries = 0; retries <= max_retries; ++retries) {
    if (client.exit_code) co_return Answer::client_gone;
    world.probes.hit("request_retried", retries > 0);
    const RequestSeen request = announce(client, actor, retries > 0);

    const Duration until_stall = actor.stall_window.value_or(Duration::max()) - silent_for;
    Duration silence = backoff;
    bool cut_midway = false;
    if (world.strikes(world.scenario.faults.throttled)) {
      world.note(actor.name, "request: 429");
    } else if (world.strikes(world.scenario.faults.overloaded)) {
      world.note(actor.name, "request: 529");
    } else if (!pay(client, actor, request)) {
      receive(client, read_limits(client), actor, requested_at);
      co_return Answer::wall;
    } else {
      const Silence quiet = silence_of(client, trouble, streams);
      silence = first_watchdog(client.setup(), quiet.kind).after;
      const Duration tolerated = std::min(silence, until_stall);
      if (quiet.length < tolerated) {
        co_return co_await stream_response(client, actor, requested_at, quiet.length);
      }
      world.note(actor.name, "the stream is silent");
      cut_midway = quiet.kind != Trouble::no_headers;
      if (quiet.is_dead && actor.stall_window) {
        ++world.measures.dead_streams;
        world.measures.time_to_notice += tolerated;
      }
    }

    co_await world.scheduler.sleep(std::min(silence, until_stall));
    if (silence >= until_stall) co_return Answer::stalled;
    silent_for += silence;
    if (cut_midway && client.setup().unstreamed_retry) {
      if (!std::exchange(streams, false)) break;
      silent_for = {};
    } else if (cut_midway && actor.stall_window) {
      co_return Answer::lost;
    }
    backoff = std::min(2 * backoff, longest_backoff);
  }
  co_return Answer::failed;
}

}  // namespace

Response read_limits(Client& client) {
  World& world = client.world;
  Response response{.serial = ++world.responses, .read_at = world.true_now()};
  response.readings = client.provider().headers(world.true_now());
  for (const Window window : all_windows) {
    auto& reading = response.readings[window];
    if (!reading) continue;
    announce_reset(world, window, reading->resets_at);
    if (reading->used > 0_pct && world.strikes(world.scenario.faults.noisy_readings)) {
      reading->used = reading->used - 1_pct;
    }
  }
  return response;
}

Task<Answer> request(Client& client, Actor& actor, std::optional<Trouble> trouble) {
  ++client.requests_in_flight;
  const Answer answer = co_await request_with_retries(client, actor, trouble);
  finish_work(client, client.requests_in_flight);
  co_return answer;
}

Task<Answer> request_step(Client& client, Actor& actor, std::optional<Trouble> trouble) {
  co_await client.dawdle();
  const GateCall call{.hook = Hook::mod_step};
  const HookResult gate = co_await ask_gate(client, actor, call);
  if (gate.end == HookEnd::client_gone) co_return Answer::client_gone;
  if (gate.end == HookEnd::escaped) co_return Answer::escaped;
  if (!gate.passes()) co_return Answer::stopped;
  co_return co_await request(client, actor, trouble);
}

Task<Answer> request_aside(Client& client, Actor& actor) {
  const Instant requested_at = client.world.now();
  const Readings before = client.latest.readings;
  if (!pay(client, actor, announce(client, actor, false))) co_return Answer::wall;
  const Response response = read_limits(client);
  ++client.requests_in_flight;
  const Duration latency = draw_latency(client);
  co_await client.world.scheduler.sleep(latency);
  finish_work(client, client.requests_in_flight);
  client.api_time += latency;
  ++client.responses;
  // The mod watches a tool or a command, and can tell of its response only by a change.
  if (actor.is_aside || response.readings == before || client.exit_code) {
    receive_unreported(client, response);
  } else {
    receive(client, response, actor, requested_at);
  }
  co_return Answer::answered;
}

std::optional<Instant> waitable_reset(Client& client, Version needed) {
  World& world = client.world;
  const auto reset = client.provider().wall_until(world.true_now());
  const bool allowed = client.plan.kind == SessionKind::interactive && world.auto_continue &&
                       client.setup().version >= needed;
  return allowed && reset && *reset - world.true_now() <= 24h ? reset : std::nullopt;
}

Task<bool> await_reset(Client& client, Instant reset) {
  World& world = client.world;
  while (world.auto_continue && world.true_now() < reset) {
    co_await world.scheduler.wait(world.stirred, reset - world.true_now());
  }
  co_return world.auto_continue;
}

}  // namespace ccsim
