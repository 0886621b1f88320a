#include "sim/check/audit_feed.hpp"

#include <algorithm>
#include <ranges>

namespace ccsim {

PaidRequest AuditFeed::paid_request(const RequestSeen& request, const Readings& usage,
                                    Certainty bypassed) const {
  const GateCall& by = request.by;
  return {.at = world_.true_now(),
          .chain = {place_of(world_.scenario, by.session), request.is_aside ? -1 : by.asker.agent},
          .usage = usage,
          .bypassed = bypassed,
          .is_retry = request.is_retry,
          .was_announced = by.mod || request.gated,
          .met_fault = request.faulted,
          .cost = request.cost,
          .in_background = by.is_background(),
          .shows_background = by.shows_background(),
          .has_mod = by.mod,
          .is_in_loop = request.is_in_loop};
}

void AuditFeed::note_pass(const GateCall& call) {
  const bool lets_request_out = call.hook == Hook::mod_step || call.hook == Hook::mod_compaction ||
                                (call.hook == Hook::mod_tool && call.tool == Tool::fetch);
  if (!world_.settings.release || !lets_request_out) return;
  attempts_.push_back({call.session, call.asker.agent, world_.now()});
}

void AuditFeed::note_report(const SensorCall& call, bool faulted) {
  if (!call.tokens || faulted || call.mangling != PerWindow<Mangling>{}) return;
  for (Attempt& each : std::views::reverse(attempts_)) {
    if (each.session != call.session || each.agent != call.agent) continue;
    each.is_reported = each.at <= call.requested_at && call.response.readings != Readings{};
    return;
  }
}

Intervention AuditFeed::intervention(const GateCall& call, bool reports_are_placed) const {
  const auto is_in_flight = [&](const Attempt& each) {
    return !(each.is_reported && reports_are_placed) &&
           std::chrono::abs(world_.now() - each.at) < 5min;
  };
  return {.since = world_.true_now(),
          .chain = {place_of(world_.scenario, call.session), call.asker.agent},
          .may_be_background = call.is_background(),
          .is_beside_others = std::ranges::any_of(attempts_, is_in_flight),
          .conversation = call.session};
}

/// After `/clear` the status line goes on showing the old session's readings. That can be seen only
/// of the first, and only if it comes whole.
AuditFeed::Shown& AuditFeed::shown_by(const SensorCall& call, bool faulted) {
  const auto [found, is_new] = shown_.try_emplace(call.session);
  Shown& shown = found->second;
  if (!is_new || !call.cleared_from) return shown;
  const Shown& before = shown_[*call.cleared_from];
  for (const Window window : all_windows) {
    shown.readings[window] = before.readings[window];
    shown.is_in_doubt[window] = before.is_in_doubt[window] || faulted || call.requested_at ||
                                call.api_time > 0s || call.mangling[window] != Mangling::none;
  }
  return shown;
}

std::optional<Arrival> AuditFeed::arrival(const SensorCall& call, bool faulted) {
  Shown& shown = shown_by(call, faulted);
  const bool from_mod = call.requested_at.has_value();
  const Duration skew = world_.now() - world_.true_now();
  Arrival arrival{.at = world_.true_now(),
                  .chain = {place_of(world_.scenario, call.session)},
                  .serial = call.response.serial,
                  .requested_at = call.response.read_at,
                  .is_dated = from_mod || shown.last_asked_at};
  // Beside the mod, a status line is known to be no older than the mod's last report.
  const auto asked_at = from_mod ? *call.requested_at - skew : shown.last_asked_at;
  arrival.requested_at = std::min(arrival.requested_at, asked_at.value_or(Instant::max()));
  const bool has_responded = from_mod || call.api_time > shown.api_time;
  if (!arrival.is_dated && has_responded) arrival.greatest_age = call.api_time - shown.api_time;
  note_report(call, faulted);
  if (call.tokens) arrival.priced = 1;
  if (!call.has_mod) {
    arrival.priced = std::max(call.responses - shown.responses, 0);
    shown.responses += arrival.priced;
  }
  bool is_news = has_responded;
  for (const Window window : all_windows) {
    const auto& reading = arrival.readings[window] = call.legible(window);
    Clarity& clarity = arrival.clarity[window];
    if (faulted || call.mangling[window] != Mangling::none) clarity = Clarity::doubtful;
    if (from_mod || !reading) continue;
    if (std::exchange(shown.is_in_doubt[window], faulted)) {
      clarity = Clarity::doubtful;
    } else if (!has_responded && reading == shown.readings[window]) {
      clarity = Clarity::repeat;
      continue;
    }
    shown.readings[window] = reading;
    is_news = true;
  }
  if (from_mod && !faulted) shown.last_asked_at = arrival.requested_at;
  if (!from_mod) shown.api_time = call.api_time;
  return is_news ? std::optional{arrival} : std::nullopt;
}

void AuditFeed::damage() {
  for (auto& [session, shown] : shown_) {
    shown.is_in_doubt.values.fill(true);
    shown.last_asked_at.reset();
  }
}

}  // namespace ccsim
