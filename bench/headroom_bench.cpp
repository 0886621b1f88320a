// Simulated weeks of one person beside an endless batch: the hours for which the person is blocked,
// and the work that the batch gets done. Prints Markdown. It runs the guard's own merge and
// decision. `headroom_bench '{"headroom": 25}' ...` compares your own configs with one threshold.
#include <fmt/format.h>

#include <vector>

#include "guard/core/decision.hpp"
#include "guard/core/merge.hpp"
#include "guard/wire/settings_format.hpp"
#include "sim/analysis/demand.hpp"
#include "sim/analysis/simulated_user.hpp"
#include "sim/world/provider.hpp"

namespace {

using namespace ccsim;
using ccguard::Event;
using ccguard::Settings;

constexpr int weeks = 4;
constexpr std::uint64_t first_person = 1000;  // The settings were chosen on people 1 to 20.
constexpr int people = 100;

constexpr int hours_points_a_weekly_point = 8;

/// With these it spends 38 points of the 5-hour window in an hour.
constexpr Percent batch_request{2};
constexpr Duration batch_gap = 15s;

/// In weekly points.
PerWindow<Percent> cost_of(Percent weekly) {
  return {{Percent{weekly.hundredths * hours_points_a_weekly_point}, weekly}};
}

struct Totals {
  double blocked_hours = 0;
  double persons_points = 0;  ///< That the person asked for.
  double batch_points = 0;
  int walls = 0;
};

class SharedLogin {
 public:
  SharedLogin(Settings settings, Instant start)
      : settings_{std::move(settings)},
        provider_{{.five_hour = {true, 0_pct, -1s}, .seven_day = {true, 0_pct, 168h}}, start} {
    settings_.max_age.value = 168h;  // The person's terminal keeps the reading live.
  }

  bool serve_person(Instant now, Percent weekly) {
    return !serve(person_, typed_, now, weekly).has_value();
  }

  /// Gives the time of its next request.
  Instant serve_batch(Instant now) {
    const auto held_until = serve(batch_, unattended_, now, batch_request);
    if (!held_until) batch_points += batch_request.points();
    return held_until.value_or(now + batch_gap);
  }

  double batch_points = 0;
  int walls = 0;

 private:
  /// If the request is kept back or meets the wall, gives until when.
  std::optional<Instant> serve(ccguard::Session& session, const Event& event, Instant now,
                               Percent weekly) {
    const auto decision = decide(account_, session, settings_, event, now);
    if (decision.action != ccguard::Action::pass) return decision.breach.until;
    if (!provider_.charge(now, cost_of(weekly))) return provider_.wall_until(now);
    if (provider_.wall_until(now)) ++walls;
    merge(account_, session,
          {.readings = provider_.headers(now),
           .requested_at = now,
           .price = weekly.hundredths * 1000},
          now);
    return std::nullopt;
  }

  Settings settings_;
  Provider provider_;
  ccguard::Account account_;
  ccguard::Session person_;
  ccguard::Session batch_;
  Event typed_{.point = ccguard::Point::request, .asker = ccguard::Asker::mod};
  Event unattended_{.point = ccguard::Point::request,
                    .asker = ccguard::Asker::mod,
                    .presence = ccguard::Presence::detached};
};

/// The person's records give the moments of their requests. One that is refused is lost, and counts
/// for the time until their next, or `longest_step` if they would have taken a break.
void live(const std::vector<Record>& requests, Percent request, const Settings& settings,
          Totals& totals) {
  SharedLogin login{settings, requests.front().at};
  Instant next_of_batch = requests.front().at;
  for (std::size_t each = 1; each < requests.size(); ++each) {
    const Instant now = requests[each].at;
    while (next_of_batch < now) next_of_batch = login.serve_batch(next_of_batch);
    if (each + 1 == requests.size()) break;  // The last record only marks the end.
    totals.persons_points += request.points();
    if (login.serve_person(now, request)) continue;
    const Duration lost = std::min(requests[each + 1].at - now, longest_step);
    totals.blocked_hours += ccguard::in_seconds(lost) / 3600;
  }
  totals.batch_points += login.batch_points;
  totals.walls += login.walls;
}

Totals measure(Percent request, const Settings& settings) {
  Totals totals;
  for (int person = 0; person < people; ++person) {
    live(simulated_history(first_person + static_cast<std::uint64_t>(person), weeks), request,
         settings, totals);
  }
  return totals;
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> configs{argv + 1, argv + argc};
  if (configs.empty()) {
    configs = {R"({"headroom": 20})", R"({"headroom": 40, "release": "24h"})"};
  }
  configs.insert(configs.begin(), "{}");
  fmt::print(
      "| the person's week | settings | hours blocked a week | of one threshold's "
      "| the batch's points a week | of one threshold's | walls "
      "|\n|--:|---|--:|--:|--:|--:|--:|\n");
  constexpr double all_weeks = people * weeks;
  for (const Percent request : {Percent{4}, Percent{8}, Percent{12}}) {
    Totals single;
    for (const auto& config : configs) {
      Settings settings;
      for (const auto& problem : apply_config(settings, config, ccguard::Origin::user)) {
        fmt::print(stderr, "{}: {}\n", config, problem);
        return 2;
      }
      const Totals totals = measure(request, settings);
      if (&config == configs.data()) single = totals;
      fmt::print("| {:.0f} points | `{}` | {:.1f} | {:.1f}% | {:.1f} | {:.1f}% | {} |\n",
                 totals.persons_points / all_weeks, config, totals.blocked_hours / all_weeks,
                 100 * totals.blocked_hours / single.blocked_hours, totals.batch_points / all_weeks,
                 100 * totals.batch_points / single.batch_points, totals.walls);
    }
  }
}
