#include "sim/whatif/whatif.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "property_tests/people/calibration.hpp"
#include "property_tests/people/simulated_user.hpp"
#include "sim/whatif/advice.hpp"
#include "sim/whatif/grid.hpp"
#include "sim/whatif/whatif_output.hpp"

namespace ccsim {
namespace {

using ccguard::Settings;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr Instant morning = ccguard::from_epoch(1'800'000'000);

struct Log {
  std::vector<Record> records;

  Log& at(Duration time, int five_hour, Duration resets = 5h, int seven_day = 0) {
    Record record{{.api_time = Duration{records.size() + 1}}, morning + time};
    record.report.readings = {{Reading{Percent::of(five_hour), morning + resets},
                               Reading{Percent::of(seven_day), morning + 168h}}};
    records.push_back(record);
    return *this;
  }
  /// A point a minute.
  Log& climb(int to) {
    for (int used = 0; used <= to; ++used) at(used * 1min, used);
    return *this;
  }
  [[nodiscard]] Consequences under(const Settings& settings) const {
    return run_counterfactual(demand_of(records), settings, Horizon::all_work_done);
  }
};

Settings at_threshold(Percent five_hour, Mode mode = Mode::stop) {
  return {.thresholds = {{{{five_hour}, {90_pct}}}}, .mode = {mode}};
}

std::vector<Percent> five_hour_costs(const Log& log) {
  std::vector<Percent> costs;
  for (const Work& work : demand_of(log.records).work) {
    costs.push_back(work.cost[Window::five_hour]);
  }
  return costs;
}

TEST(Demand, IsTheRisesAfterWhereTheAccountStood) {
  EXPECT_THAT(five_hour_costs(Log{}.at(0s, 30).at(1min, 31).at(2min, 38)),
              ElementsAre(1_pct, 7_pct));
}

TEST(Demand, CountsNeitherAWobbleNorADropNorAMovedResetAsWork) {
  EXPECT_THAT(five_hour_costs(Log{}.at(0s, 30).at(1min, 27).at(2min, 31).at(3min, 5).at(4min, 7).at(
                  5min, 8, 4h)),
              ElementsAre(1_pct, 2_pct, 1_pct));
}

TEST(Demand, SpreadsARiseOverItsGapButNotBeforeItsPeriod) {
  const auto work = demand_of(Log{}.at(0s, 30).at(10h, 2, 14h).records).work;
  EXPECT_THAT(work, ElementsAre(Work{morning + 9h}, Work{morning + 9h + 30min, {{1_pct}}},
                                Work{morning + 10h, {{1_pct}}}));
}

TEST(Counterfactual, BlockedWorkWaitsForTheResetAndMovesTheLaterWindows) {
  const Consequences result = Log{}.climb(90).under(at_threshold(40_pct));
  EXPECT_EQ(result.stops, 2);
  EXPECT_THAT(result.peaks[Window::five_hour], ElementsAre(40_pct, 40_pct, 10_pct));
  EXPECT_EQ(result.blocked, (5h - 41min) + (5h - 40min));
  EXPECT_EQ(result.put_off, 50_pct);
  EXPECT_EQ(result.wall_hits, 0);
}

TEST(Counterfactual, WithNoGuardWorkWaitsAtTheWall) {
  const Consequences result = Log{}.climb(103).under({.thresholds = {}});
  EXPECT_EQ(result.stops, 0);
  EXPECT_EQ(result.wall_hits, 1);
  EXPECT_THAT(result.peaks[Window::five_hour], ElementsAre(100_pct, 3_pct));
}

TEST(Counterfactual, HoursAtTheWallAreBlockedThoughTheLogShowsNoWorkThere) {
  const Log log = Log{}.climb(100).at(3h, 100);
  const Consequences unguarded = log.under({.thresholds = {}});
  EXPECT_EQ(unguarded.wall_hits, 1);
  EXPECT_EQ(unguarded.blocked, 5h - 100min);
  EXPECT_EQ(Log{}.at(0s, 100).at(1h, 100).under(at_threshold(90_pct)).blocked, 5h);
  EXPECT_EQ(Log{}.at(0s, 89).at(1min, 100).at(2min, 101).under(at_threshold(90_pct)).blocked,
            5h - 1min)
      << "the wall and the guard at once count once";
}

/// A reading of another login, whose week ends a day sooner.
void add_other_login(Log& log, Duration time, int five_hour) {
  log.at(time, five_hour, 4h).records.back().report.readings[Window::seven_day]->resets_at -= 24h;
}

TEST(Counterfactual, AChangeOfLoginOrADropAddsNothingToAPeak) {
  Log changed = Log{}.climb(80);
  add_other_login(changed, 90min, 25);
  add_other_login(changed, 91min, 30);
  EXPECT_THAT(changed.under({.thresholds = {}}).peaks[Window::five_hour],
              ElementsAre(80_pct, 30_pct));
  EXPECT_THAT(demand_of(changed.records).assumptions,
              ElementsAre(HasSubstr("login seems to change 1 time,")));

  const Consequences dropped =
      Log{}.climb(80).at(90min, 25).at(91min, 70).under({.thresholds = {}});
  EXPECT_THAT(dropped.peaks[Window::five_hour], ElementsAre(80_pct));
  EXPECT_EQ(dropped.wall_hits, 0);
}

TEST(Counterfactual, WithNoGuardAChangeOfLoginAtAnyMomentIsNamedAndRaisesNoPeak) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    auto records = simulated_history(seed, 1);
    const auto change =
        records.begin() + Random{seed, 0}.between(2, static_cast<int>(records.size()) - 2);
    PerWindow<Percent> logged;
    for (auto record = records.begin(); record != records.end(); ++record) {
      for (const Window window : {Window::five_hour, Window::seven_day}) {
        auto& reading = record->report.readings[window];
        if (!reading) continue;
        if (record >= change) {
          *reading = {Percent{reading->used.hundredths / 200 * 100}, reading->resets_at + 20min};
        }
        logged[window] = std::max(logged[window], reading->used);
      }
    }
    const Figures unguarded = figures_of(Log{records}.under({.thresholds = {}}));
    EXPECT_EQ(unguarded.peak_five_hour, logged[Window::five_hour].points()) << seed;
    EXPECT_EQ(unguarded.peak_seven_day, logged[Window::seven_day].points()) << seed;
    const bool shows = (change - 1)->report.readings[Window::seven_day]->used > 0_pct;
    EXPECT_TRUE(!shows || !demand_of(records).assumptions.empty()) << seed;
  }
}

TEST(Demand, CountsTheWorkOfTwoLoginsThatTakeTurns) {
  Log log;
  for (int turn = 0; turn < 3; ++turn) {
    log.at(turn * 2min, 50 + turn);
    add_other_login(log, turn * 2min + 1min, 10 + (3 * turn));
  }
  EXPECT_THAT(five_hour_costs(log), ElementsAre(1_pct, 3_pct, 1_pct, 3_pct));
}

TEST(Counterfactual, AReleaseShortensAStopAndAHeadroomBringsItOn) {
  const Log log = Log{}.climb(93);
  Settings settings = at_threshold(90_pct, Mode::wait);
  const Duration plain = log.under(settings).blocked;
  settings.release.value = 1h;
  EXPECT_EQ(log.under(settings).blocked, plain - 1h);
  settings = at_threshold(90_pct, Mode::wait);
  settings.headroom.value = 10_pct;
  EXPECT_EQ(log.under(settings).blocked, plain + 10min);
}

TEST(Counterfactual, AStaleReadingLetsOneStepThroughUnlessTheSessionIsHeld) {
  Log log;
  log.climb(45).at(3h, 45).at(3h + 1min, 46);
  Settings patient = at_threshold(40_pct);
  EXPECT_EQ(log.under(patient).peaks[Window::five_hour].front(), 41_pct);
  EXPECT_EQ(log.under(at_threshold(40_pct, Mode::wait)).peaks[Window::five_hour].front(), 40_pct);
  patient.max_age.value = 3h;
  EXPECT_EQ(log.under(patient).peaks[Window::five_hour].front(), 40_pct);
}

TEST(Counterfactual, APaceSpreadsAnEarlyBingeOverTheWeek) {
  Log log;
  for (int used = 0; used <= 45; ++used) log.at(used * 1min, used, 5h, used);
  Settings paced = at_threshold(90_pct, Mode::wait);
  EXPECT_EQ(log.under(paced).stops, 0);
  paced.pace.value = 30_pct;
  EXPECT_EQ(log.under(paced).stops, 2);
  EXPECT_EQ(log.under(paced).blocked, (24h - 31min) + (24h - 10min));
}

TEST(Counterfactual, WithNoGuardItIsTheLogAndWithOneNoWorkIsLost) {
  for (std::uint64_t user = 1; user <= 10; ++user) {
    const auto records = simulated_history(user, 2);
    std::map<Instant, Percent> logged;
    for (const Record& record : records) {
      if (const auto& reading = record.report.readings[Window::five_hour]) {
        logged[reading->resets_at] = reading->used;
      }
    }
    std::vector<Percent> peaks;
    Percent total;
    for (const auto& [reset, peak] : logged) total = total + peaks.emplace_back(peak);
    const Log log{records};
    EXPECT_EQ(log.under({.thresholds = {}}).peaks[Window::five_hour], peaks) << user;
    EXPECT_EQ(log.under({.thresholds = {}}).put_off, 0_pct) << user;
    const auto guarded = log.under(at_threshold(30_pct)).peaks[Window::five_hour];
    EXPECT_EQ(std::accumulate(guarded.begin(), guarded.end(), 0_pct), total) << user;
  }
}

WhatIf month_of_a_heavy_user(Percent reserve) {
  const auto grid = with_each_value({{}}, "five_hour", "50:90:10").value();
  return answer(demand_of(simulated_history(3, 4)),
                {.grid = grid, .reserve = reserve, .weeks = 40});
}

TEST(WhatIf, RecommendsTheHighestThresholdThatLeavesTheReserve) {
  const WhatIf whatif = month_of_a_heavy_user(25_pct);
  const Row& chosen = whatif.recommended.value();
  EXPECT_GE(chosen.forecast->margins.reserve[Window::five_hour], 25);
  EXPECT_GE(chosen.forecast->margins.reserve[Window::seven_day], 25);
  const Percent threshold = chosen.settings.thresholds[Window::five_hour].value.value();
  ASSERT_LT(threshold, 90_pct);
  for (const Row& row : whatif.rows) {
    const bool higher = row.settings.thresholds[Window::five_hour].value > threshold;
    EXPECT_EQ(row.forecast->margins.reserve[Window::five_hour] < 25, higher);
  }
  EXPECT_THAT(whatif_text(whatif),
              ::testing::ContainsRegex(
                  "ccguard config five_hour [5-8]0 && ccguard config seven_day [0-9]+\n"));
}

std::vector<Settings> usual_grid() {
  return with_each_value(with_each_value({{}}, "five_hour", "60:95:5").value(), "seven_day",
                         "60:95:5")
      .value();
}

TEST(WhatIf, AdviceHoldsByItselfOnTheLogAndInTheForecast) {
  Log log;  // Only the first day and the last are heavy.
  for (int day = 0; day < 12; ++day) {
    for (int used = 0; used <= (day % 11 == 0 ? 80 : 20); ++used) {
      log.at(day * 24h + used * 1min, used, day * 24h + 5h);
    }
  }
  std::vector<std::vector<Record>> logs{log.records};
  for (std::uint64_t user = 1; user <= 3; ++user) {
    logs.push_back(simulated_history(user, 3, Life::changing));
  }
  for (const auto& records : logs) {
    const Question question{.grid = {at_threshold(95_pct)},
                            .reserve = 40_pct,
                            .weeks = 20,
                            .own_reserves = {{{{}, 15_pct}}}};
    const Row row = answer(demand_of(records), question).recommended.value();
    for (const Window window : {Window::five_hour, Window::seven_day}) {
      const Percent reserve = question.reserve_of(window);
      EXPECT_LE(row.settings.thresholds[window].value, 100_pct - reserve);
      EXPECT_GE(row.margins.reserve[window], reserve.points());
      EXPECT_GE(row.forecast->margins.reserve[window], reserve.points());
    }
    EXPECT_GT(row.settings.thresholds[Window::seven_day].value, 60_pct);
  }
}

TEST(WhatIf, AdvisesOnlyOnTheWindowThatTheLogHas) {
  for (const auto& [kept, lost] :
       {std::pair{Window::five_hour, Window::seven_day}, {Window::seven_day, Window::five_hour}}) {
    auto records = simulated_history(3, 4);
    for (Record& record : records) record.report.readings[lost].reset();
    const WhatIf whatif =
        answer(demand_of(records), {.grid = {{}}, .reserve = 20_pct, .weeks = 20});
    EXPECT_EQ(whatif.recommended.value().settings.thresholds[lost].value, 90_pct);
    EXPECT_THAT(advice(whatif), HasSubstr(fmt::format("config {} ", window_traits[kept].key)));
    EXPECT_THAT(advice(whatif), ::testing::Not(HasSubstr(window_traits[lost].key)));
  }
}

TEST(WhatIf, TheTerminalLeadsWithTheAdviceAndShowsFewRows) {
  const WhatIf month =
      answer(demand_of(simulated_history(3, 4)), {.grid = usual_grid(), .weeks = 20});
  EXPECT_THAT(whatif_text(month), ::testing::StartsWith(advice(month)));
  EXPECT_LE(std::ranges::count(whatif_text(month), '\n'), 35);
  const WhatIf hour =
      answer(demand_of(Log{}.climb(30).records), {.grid = usual_grid(), .reserve = 20_pct});
  EXPECT_THAT(whatif_text(hour), HasSubstr("ccguard config five_hour 80"));
  EXPECT_LE(std::ranges::count(whatif_text(hour), '\n'), 13);
}

TEST(WhatIf, SaysWhenNoThresholdLeavesTheReserve) {
  const WhatIf whatif = month_of_a_heavy_user(99_pct);
  EXPECT_FALSE(whatif.recommended);
  EXPECT_THAT(advice(whatif), HasSubstr("No threshold leaves 99"));
}

TEST(WhatIf, RecommendsNothingFromFewerThanTenWindows) {
  Log log;
  for (int period = 0; period < 10; ++period) {
    const WhatIf whatif = answer(demand_of(log.at(period * 6h, 1, period * 6h + 5h).records),
                                 {.grid = {{}}, .weeks = 20});
    EXPECT_EQ(whatif_json(whatif)["recommended"].is_null(), period < 9);
    EXPECT_EQ(whatif_text(whatif).find("fewer than ten") != std::string::npos, period < 9);
  }
}

TEST(WhatIf, CsvHasAColumnForEachFigure) {
  const std::string csv =
      whatif_csv(answer(demand_of(Log{}.climb(50).records), {.grid = {at_threshold(40_pct)}}));
  EXPECT_THAT(csv, ::testing::StartsWith(
                       "five_hour,seven_day,pace,max_age,mode,stops,blocked_hours,put_off,"));
  EXPECT_THAT(csv, HasSubstr("\n40,90,,900,stop,1,4.32,10,0,0,40,0,0,0,60,100,,0,\n"));
}

TEST(Forecast, OfASteadyUserIsTheirSteadyRate) {
  Log log;
  for (int step = 0; step < 900; ++step) {
    log.at(step * 10min, 2 * (step % 30), (step / 30 + 1) * 5h);
  }
  const WhatIf whatif =
      answer(demand_of(log.records), {.grid = {at_threshold(65_pct)}, .weeks = 20});
  EXPECT_EQ(whatif.rows.front().forecast.value().mean.stops, 0);
}

TEST(Forecast, IntervalsCoverOutOfSampleAlsoForUsersWhoChange) {
  const auto covered = [](Life life) { return interval_coverage(1000, 25, 4, life).at("all"); };
  EXPECT_GE(covered(Life::changing), 0.85);
  EXPECT_LE(covered(Life::steady), 0.98);
}

TEST(Grid, ReadsRangesAndListsAndRefusesTheRest) {
  EXPECT_THAT(parse_values("60:61:0.5, none,5m:11m:5m").value(),
              ElementsAre("60", "60.5", "61", "none", "300", "600"));
  for (const char* text :
       {"95:60:5", "60:95", "60:95:0", "a:b:c", "1:200:0.001", "", "80,,90", "500"}) {
    EXPECT_FALSE(with_each_value({{}}, "five_hour", text)) << text;
  }
}

}  // namespace
}  // namespace ccsim
