#include "guard/core/release.hpp"

#include <algorithm>
#include <ranges>

namespace ccguard {
namespace {

constexpr Percent wall = 100_pct;
constexpr Percent highest_ceiling = 97_pct;

/// Readings are in whole points, so a request may have cost this much more than its rise shows.
constexpr Percent rounding = 1_pct;

/// A request that fails, or is cut off, is never reported.
constexpr Duration longest_flight = 5min;

/// From a pass until the mod notes the time of its request.
constexpr Duration longest_way_out = 1s;

/// The id of no agent.
constexpr std::string_view some_loop = "?";

bool is_others_in_flight(const Admission& admission, const Event& event, Instant now) {
  const bool is_own =
      admission.session_id == event.session_id && admission.agent_id == event.agent_id;
  return !is_own && std::chrono::abs(now - admission.at) < longest_flight;
}

}  // namespace

bool is_released(Window window, const WindowState& state, const Settings& settings, Instant at) {
  return settings.release.value && window != Window::spend_limit && state.reading &&
         at >= state.reading->resets_at - *settings.release.value;
}

Percent release_ceiling(const Tally& tally, int in_flight) {
  // Until a request's cost is known, they go one at a time.
  if (tally.largest_rise == Percent{}) return in_flight == 0 ? highest_ceiling : Percent{};
  const Percent request = tally.largest_rise + rounding;
  const Percent ceiling =
      std::min(highest_ceiling, wall - request) - Percent{request.hundredths * in_flight};
  return whole_points(ceiling + Percent{99});  // The first reading that is not under it.
}

Percent released_headroom(Window window, const Settings& settings, const Reading& reading,
                          Instant at) {
  // A release that is meant for the week would leave a 5-hour period little headroom from its
  // start.
  const Duration span = window == Window::five_hour
                            ? std::min<Duration>(*settings.release.value, 5h)
                            : *settings.release.value;
  const auto left = settings.headroom.value.hundredths * std::min(reading.resets_at - at, span);
  return whole_points({static_cast<std::int32_t>(left / span)});
}

int requests_in_flight(const Account& account, const Event& event, Instant now) {
  return static_cast<int>(std::ranges::count_if(account.admissions, [&](const Admission& each) {
    return is_others_in_flight(each, event, now);
  }));
}

void admit(Account& account, const Event& event, Instant now) {
  auto& admissions = account.admissions;
  std::erase_if(admissions,
                [&](const Admission& each) { return !is_others_in_flight(each, event, now); });
  if (admissions.size() == max_admissions) admissions.erase(admissions.begin());
  admissions.push_back({event.session_id, event.agent_id, now});
}

void note_response(Account& account, std::string_view session_id, Instant requested_at) {
  auto& admissions = account.admissions;
  const auto is_candidate = [&](const Admission& each) {
    return each.session_id == session_id && each.at <= requested_at;
  };
  const auto latest = std::ranges::find_if(std::views::reverse(admissions), is_candidate);
  if (latest == admissions.rend()) return;
  admissions.erase(std::next(latest).base());
  // A report names no loop. If this was the wrong one of several that went out together, the right
  // one's next request must not strike a second.
  for (Admission& each : admissions) {
    if (is_candidate(each) && requested_at - each.at < longest_way_out) {
      each.agent_id = std::string{some_loop};
    }
  }
}

}  // namespace ccguard
