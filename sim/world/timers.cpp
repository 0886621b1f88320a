#include "sim/world/timers.hpp"

#include <algorithm>

namespace ccsim {
namespace {

constexpr Duration five_minutes = 5min;

Duration event_timeout(const Timeouts& set) {
  return std::max(set.stream_idle.value_or(five_minutes), five_minutes);
}

Duration within_limits(Duration chosen) {
  return std::clamp<Duration>(chosen, 10s, 30min);
}

Duration byte_default(Route route) {
  return route == Route::direct ? 180s : 300s;
}

Firing before_headers(const ClientPlan& client) {
  if (client.route == Route::base_url || client.version < since::first_byte_deadline) {
    return {Watchdog::request, 10min};
  }
  const auto& chosen = client.timeouts.first_byte;
  const Duration upload = client.request_kb / 32 * 1s;
  return {Watchdog::first_byte,
          (chosen ? within_limits(*chosen) : byte_default(client.route)) + upload};
}

Firing with_no_bytes(const ClientPlan& client) {
  const Timeouts& set = client.timeouts;
  const Duration inherited = set.stream_idle ? event_timeout(set) : byte_default(client.route);
  Firing first{Watchdog::byte, within_limits(set.byte_idle.value_or(inherited))};
  if (event_timeout(set) < first.after) first = {Watchdog::event, event_timeout(set)};
  const bool body_idle_runs =
      set.body_idle.value_or(client.route != Route::direct && client.route != Route::aws);
  if (body_idle_runs && five_minutes < first.after) first = {Watchdog::body_idle, five_minutes};
  return first;
}

}  // namespace

Duration stall_window(const ClientPlan& client, std::optional<Duration> own) {
  if (own) return *own;
  if (client.timeouts.stall && client.version >= since::workflow_stall_variable) {
    return *client.timeouts.stall;
  }
  return event_timeout(client.timeouts) + five_minutes;
}

Firing first_watchdog(const ClientPlan& client, Trouble silence) {
  if (silence == Trouble::no_headers) return before_headers(client);
  if (silence == Trouble::no_bytes) return with_no_bytes(client);
  return {Watchdog::event, event_timeout(client.timeouts) + five_minutes};
}

}  // namespace ccsim
