#include "sim/check/overshoot.hpp"

#include <algorithm>

namespace ccsim {

OvershootBound::OvershootBound(const World& world)
    : world_{world},
      calm_{world.scenario.faults == Faults{.until = world.scenario.faults.until} &&
            world.settings.mode != Mode::observe &&
            std::ranges::all_of(world.scenario.sessions, [](const SessionPlan& session) {
              return session.payer() == Payer::first_login || session.payer() == Payer::api_key;
            })} {}

void OvershootBound::on_response(const Response& response, std::optional<Duration> lag) {
  if (!lag) return;
  const Instant now = world_.now();
  // A reading's age may count from a response that overtook this one.
  const Duration life = world_.settings.max_age - world_.scenario.account.slowest - 1s;
  for (const Window window : plan_windows) {
    const auto& reading = response.readings[window];
    if (!reading || reading->used < world_.settings.threshold(window)) continue;
    auto& known = known_[window];
    if (known && known->until > now && known->from <= now + *lag) continue;
    known = {now + *lag, std::min(now + life, reading->resets_at)};
  }
}

void OvershootBound::on_sensor(const SensorCall& call) {
  const std::pair shown{call.response.serial, call.api_time};
  if (!call.requested_at && std::exchange(last_shown_[call.session], shown) == shown) return;
  for (const Window window : plan_windows) {
    // A slow response may arrive after a later one, and lower the reading until the next.
    const auto reading = call.legible(window);
    if (reading && reading->used < world_.settings.threshold(window)) known_[window].reset();
  }
}

bool OvershootBound::is_shut() const {
  const Instant now = world_.now();
  return calm_ && std::ranges::any_of(known_.values, [now](const std::optional<Known>& known) {
           return known && known->from < now && now < known->until;
         });
}

}  // namespace ccsim
