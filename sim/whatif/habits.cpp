#include "sim/whatif/habits.hpp"

#include <algorithm>
#include <cmath>

#include "sim/engine/quantile.hpp"

namespace ccsim {
namespace {

using std::chrono::days;
using HourlyPoints = std::array<double, 24>;

/// A longer break ends a spell of work.
constexpr Duration longest_break = 30min;

/// A longer gap is a holiday, or a time when nothing was logged, and no part of a usual week.
constexpr Duration longest_idle = days{7};

constexpr int least_whole_days = 4;

// In percent.
constexpr double most_week_spread = 35;
constexpr int unusual_week_chance = 15;

HourlyPoints points_by_hour(const Demand& demand, Duration utc_offset) {
  HourlyPoints points{};
  for (const Work& work : demand.work) {
    const Instant local = work.at + utc_offset;
    points.at(static_cast<std::size_t>((local - std::chrono::floor<days>(local)) / 1h)) +=
        work.cost[demand.measure()].points();
  }
  return points;
}

/// The middle of the quietest six hours.
std::size_t quietest_hour(const HourlyPoints& points) {
  HourlyPoints around{};
  for (std::size_t hour = 0; hour < 24; ++hour) {
    for (std::size_t near = 21; near < 27; ++near) around.at(hour) += points.at((hour + near) % 24);
  }
  return static_cast<std::size_t>(std::ranges::min_element(around) - around.begin());
}

HabitSummary summarise(const Demand& demand, const HourlyPoints& by_hour, int day_count) {
  HabitSummary summary{.days = day_count};
  std::vector<double> steps;
  std::vector<double> burns;
  double total = 0;
  double spell_points = 0;
  Duration spell{};
  for (std::size_t i = 0; i < demand.work.size(); ++i) {
    const double points = demand.work[i].cost[demand.measure()].points();
    if (points > 0) steps.push_back(points);
    total += points;
    spell_points += points;
    const Duration gap =
        i + 1 < demand.work.size() ? demand.work[i + 1].at - demand.work[i].at : Duration::max();
    if (gap <= longest_break) {
      spell += gap;
      continue;
    }
    if (spell >= longest_step) burns.push_back(spell_points * 60 / in_seconds(spell));
    summary.hours_a_week += in_seconds(std::exchange(spell, {})) / 3600 * 7 / day_count;
    spell_points = 0;
  }
  summary.median_burn = quantile(burns, 0.5);
  summary.p90_burn = quantile(burns, 0.9);
  summary.p99_step = quantile(steps, 0.99);

  double so_far = 0;
  for (std::size_t step = 0, first = quietest_hour(by_hour); step < 24; ++step) {
    const std::size_t hour = (first + step) % 24;
    if (so_far <= 0.05 * total) summary.first_hour = static_cast<int>(hour);
    if (so_far < 0.95 * total) summary.last_hour = static_cast<int>(hour);
    so_far += by_hour.at(hour);
  }
  return summary;
}

}  // namespace

Habits::Habits(const Demand& demand, Duration utc_offset)
    : utc_offset_{utc_offset}, doubt_percent_{demand.doubt_percent} {
  frame_ = week_of(demand, demand.start + demand.account.seven_day.resets_in);
  frame_.work.clear();
  const HourlyPoints by_hour = points_by_hour(demand, utc_offset);
  day_begins_ = static_cast<int>(quietest_hour(by_hour)) * 1h;
  collect_days(demand, Ends::kept);
  const auto logged_days = static_cast<int>(days_[0].size() + days_[1].size());
  // The first and the last day are cut short, and would pass for light ones. A short log needs
  // them.
  collect_days(demand, Ends::left_out);
  const auto worked = [](const Day& day) { return !day.work.empty(); };
  if (std::ranges::count_if(days_[0], worked) + std::ranges::count_if(days_[1], worked) <
      least_whole_days) {
    collect_days(demand, Ends::kept);
  }
  fit_spreads(demand.measure());
  summary_ = summarise(demand, by_hour, logged_days);
}

Instant Habits::start_of_day(Instant at) const {
  return std::chrono::floor<days>(at + utc_offset_ - day_begins_) + day_begins_ - utc_offset_;
}

/// 1 at the weekend.
std::size_t Habits::kind_of_day(Instant start) const {
  const std::chrono::weekday weekday{std::chrono::floor<days>(start + utc_offset_ + 12h)};
  return weekday.iso_encoding() > 5 ? 1 : 0;
}

void Habits::collect_days(const Demand& demand, Ends ends) {
  days_ = {};
  Instant last_work = demand.start;
  auto next = demand.work.begin();
  for (Instant start = start_of_day(demand.start); start <= demand.end; start += 24h) {
    const auto first = next;
    while (next != demand.work.end() && next->at < start + 24h) ++next;
    if (first != next) last_work = std::prev(next)->at;
    const Instant next_work = next == demand.work.end() ? demand.end : next->at;
    if (first == next && next_work - last_work > longest_idle) continue;
    if (ends == Ends::left_out && (start < demand.start || start + 24h > demand.end)) continue;
    days_.at(kind_of_day(start)).push_back({start, {first, next}});
  }
}

/// A smoothed bootstrap: without it no day could be heavier than the heaviest logged, and a reserve
/// depends on just such days. The spread follows the days' own, and narrows as the log grows.
void Habits::fit_spreads(Window measure) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const auto& pool : days_) {
    for (const Day& day : pool) {
      double points = 0;
      for (const Work& work : day.work) points += work.cost[measure].points();
      count += points > 0 ? 1 : 0;
      sum += points;
      squares += points * points;
    }
  }
  if (count == 0) return;
  const double variation = std::sqrt(std::max(squares * count / (sum * sum) - 1, 0.0));
  spread_percent_ = static_cast<int>(std::min(200 * variation / std::sqrt(count), 90.0));
  week_spread_percent_ = static_cast<int>(std::min(100 * variation, most_week_spread));
}

/// People drift, have crunch weeks and take holidays, and a few weeks of log seldom show that. So
/// whole weeks vary too, unless the log is as even as a machine's.
int Habits::draw_heaviness(Random& random) const {
  const int reach =
      random.percent(unusual_week_chance) ? 3 * week_spread_percent_ : week_spread_percent_;
  const int heaviness = std::max(100 + random.between(-reach, reach), 0);
  if (doubt_percent_ == 0) return heaviness;
  return heaviness * (100 + random.between(-doubt_percent_, doubt_percent_)) / 100;
}

Demand Habits::draw_week(Random& random) const {
  Demand drawn = frame_;
  std::array<std::vector<const Day*>, 2> taken;
  const int week_heaviness = draw_heaviness(random);
  for (Instant start = start_of_day(frame_.start); start < frame_.end; start += 24h) {
    const std::size_t own_kind = kind_of_day(start);
    const std::size_t kind = days_.at(own_kind).empty() ? 1 - own_kind : own_kind;
    // A Pólya urn: a day that has been drawn is likelier to come again. That adds the doubt about
    // the fit itself, which is the greater the fewer days the log has.
    const auto& pool = days_.at(kind);
    auto& earlier = taken.at(kind);
    const int weight = std::max(static_cast<int>(pool.size()) / 2, 1);
    const bool again = random.between(1, weight + static_cast<int>(earlier.size())) > weight;
    const Day* day =
        again
            ? random.pick(earlier)
            : &pool[static_cast<std::size_t>(random.between(0, static_cast<int>(pool.size()) - 1))];
    earlier.push_back(day);

    // Pieces are left out or done twice, not resized, so that steps stay as they were logged.
    const int heaviness =
        random.between(100 - spread_percent_, 100 + spread_percent_) * week_heaviness / 100;
    int owed = 0;
    for (const Work& work : day->work) {
      for (owed += work.is_opening() ? 100 : heaviness; owed >= 100; owed -= 100) {
        drawn.work.push_back({start + (work.at - day->start), work.cost});
      }
    }
  }
  return week_of(drawn, frame_.start);
}

}  // namespace ccsim
