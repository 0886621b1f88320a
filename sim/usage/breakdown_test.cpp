#include "sim/usage/breakdown.hpp"

#include <gmock/gmock.h>

#include "guard/host/memory_host.hpp"
#include "sim/engine/random.hpp"
#include "sim/transcripts/testing.hpp"
#include "sim/usage/breakdown_output.hpp"
#include "sim/usage/rises.hpp"
#include "sim/usage/since.hpp"

namespace ccsim::testing {
namespace {

using namespace ccguard;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

using Points = std::map<std::string, double>;

/// The files of one user.
struct UsageDesk {
  MemoryMachine machine;
  Environment environment;
  MemoryHost host{machine, environment};
  Instant start = machine.clock - 4h;
  std::map<std::string, std::string> transcripts;
  std::string log;
  int responses = 0;

  void respond(const std::string& project, Instant at, std::int64_t tokens,
               const Json& changes = Json::object()) {
    transcripts[project] += response_line(std::to_string(++responses), at, tokens, changes);
  }

  void log_reading(Instant at, Window window, int used, Instant reset, std::string_view session) {
    log += fmt::format(R"({{"ccguard_log":1,"ts":{},"session_id":"{}","rate_limits":)"
                       R"({{"{}":{{"used_percentage":{},"resets_at":{}}}}}}})"
                       "\n",
                       to_epoch(at), session, window_traits[window].key, used, to_epoch(reset));
  }

  void show(Duration after, int used, std::string_view session = "s") {
    log_reading(start + after, Window::five_hour, used, start + 5h, session);
  }

  Breakdown ask(BreakdownQuestion question = {.since = all_time}) {
    for (const auto& [project, text] : transcripts) machine.put("/t/" + project + "/s.jsonl", text);
    machine.put("/log", log);
    question.transcripts = "/t";
    if (!log.empty()) question.logs = {"/log"};
    return break_down(host, question).value();
  }
};

Points points_of(const Breakdown& breakdown, Window window = Window::five_hour) {
  Points points{{"elsewhere", breakdown.elsewhere.points[window]}};
  for (const auto& row : breakdown.rows) points[row.key] = row.both().points[window];
  return points;
}

struct UsageShares : ::testing::Test, UsageDesk {};

TEST_F(UsageShares, ARiseIsSharedByPriceAndOneWithNoRequestIsSpentElsewhere) {
  respond("a", start + 1min, 1000);
  respond("b", start + 2min + 900ms, 1000, {{"message", {{"model", "haiku"}}}});
  show(2min, 12);
  show(2min + 5s, 18);
  show(1h, 25);
  respond("c", start + 2h, 1000);
  const Breakdown breakdown = ask();
  EXPECT_EQ(points_of(breakdown), (Points{{"a", 15}, {"b", 3}, {"c", 0}, {"elsewhere", 7}}));
  EXPECT_THAT(breakdown.assumptions, Contains(HasSubstr("33% of the tokens have no points")));
}

TEST_F(UsageShares, ASmallRequestDoesNotExplainALargeRise) {
  for (int minute = 1; minute <= 6; ++minute) {
    respond("a", start + minute * 1min, 1000);
    show(minute * 1min, minute);
  }
  respond("b", start + 2h, 500);
  show(2h, 36);
  EXPECT_EQ(points_of(ask()), (Points{{"a", 6}, {"b", 0.5}, {"elsewhere", 29.5}}));
}

TEST_F(UsageShares, AFirstRequestDoesNotExplainAllThatWasSpentBeforeIt) {
  for (int minute = 1; minute <= 3; ++minute) {
    respond(minute == 1 ? "a" : "b", start + minute * 1min, 1000);
    show(minute * 1min, 20 + minute);
  }
  EXPECT_EQ(points_of(ask()), (Points{{"a", 1}, {"b", 2}, {"elsewhere", 20}}));
}

TEST_F(UsageShares, OnlyARealFallIsSpentAgain) {
  respond("a", start + 1min, 1000);
  show(1min, 5, "idle");
  Duration at = 1min;
  for (const int used : {30, 29, 30}) show(at += 10min, used);
  show(at += 10min, 5, "idle");
  for (const int used : {31, 10, 12}) show(at += 10min, used);
  EXPECT_EQ(points_of(ask()), (Points{{"a", 5}, {"elsewhere", 28}}));
}

TEST_F(UsageShares, RequestsOfAnEarlierPeriodOrBeforeSinceGetNothingOfTheRest) {
  respond("earlier", start - 1h, 1000);
  respond("a", start + 1min, 1000);
  respond("b", start + 3min, 1000);
  show(3min, 10);
  EXPECT_EQ(points_of(ask()), (Points{{"a", 5}, {"b", 5}, {"earlier", 0}, {"elsewhere", 0}}));
  EXPECT_EQ(points_of(ask({.since = start + 2min})), (Points{{"b", 5}, {"elsewhere", 0}}));
}

TEST_F(UsageShares, ASecondLoginCountsOnlyWhatItSpendsAndIsTold) {
  respond("a", start + 1min, 1000);
  for (int step = 1; step <= 3; ++step) {
    show(step * 10min, step);
    log_reading(start + step * 10min + 5min, Window::five_hour, 60 + step, start + 2h, "other");
  }
  const Breakdown breakdown = ask();
  EXPECT_EQ(breakdown.total().points[Window::five_hour], 5);
  EXPECT_THAT(breakdown.assumptions, Contains(HasSubstr("two logins")));
}

TEST_F(UsageShares, ByDefaultItIsOfTheWeeklyWindowOrElseSevenDays) {
  respond("a", start, 1);
  EXPECT_EQ(ask({}).since, machine.clock - 7 * 24h);
  log_reading(start, Window::seven_day, 1, start + 48h, "s");
  EXPECT_EQ(ask({}).since, start - 5 * 24h);
}

TEST_F(UsageShares, DaysAreLocalAndWithNoReadingsHaveTokensAlone) {
  machine.utc_offset = 5h + 45min;
  const Instant midnight = parse_since(host, "2027-01-15").value();
  EXPECT_EQ(midnight, parse_timestamp("2027-01-14T18:15:00Z"));
  respond("a", midnight, 2);
  respond("a", midnight - 1ms, 1);
  const Breakdown breakdown = ask({.by = Grouping::day});
  EXPECT_THAT(points_of(breakdown),
              ElementsAre(Pair("2027-01-14", 0), Pair("2027-01-15", 0), Pair("elsewhere", 0)));
  EXPECT_EQ(breakdown_json(breakdown)["rows"][1]["tokens"], 2);
  EXPECT_TRUE(breakdown_json(breakdown)["rows"][1]["five_hour_points"].is_null());
  EXPECT_THAT(breakdown_text(breakdown, host), HasSubstr("no readings"));
}

TEST_F(UsageShares, SinceRefusesWhatCouldMeanTwoThings) {
  EXPECT_EQ(parse_since(host, "36h"), machine.clock - 36h);
  EXPECT_EQ(parse_since(host, "2027-01-02T03:04:05+01:00").value(),
            parse_timestamp("2027-01-02T02:04:05Z"));
  for (const char* text : {"7", "20270104", "01/02/2027", "2027-02-30", "soon", ""}) {
    EXPECT_FALSE(parse_since(host, text)) << text;
  }
}

TEST_F(UsageShares, ANameStaysTextInTheTerminalAndInASpreadsheet) {
  respond("a", start, 1, {{"cwd", "=1+1,\"x\"\n\x1b[2J{}"}});
  const Breakdown breakdown = ask();
  EXPECT_THAT(breakdown_text(breakdown, host), HasSubstr("  =1+1,\"x\"??[2J{}\n"));
  EXPECT_THAT(breakdown_csv(breakdown), HasSubstr("\n\"'=1+1,\"\"x\"\"??[2J{}\",1,,,1,"));
}

TEST_F(UsageShares, TheTerminalSumsUpALongTail) {
  for (int project = 1; project <= 23; ++project) {
    respond(fmt::format("p{}", project), start, project);
  }
  const std::string text = breakdown_text(ask(), host);
  EXPECT_THAT(text, ::testing::ContainsRegex(" 6 +0%  .3 more"));
  EXPECT_THAT(text, Not(HasSubstr("p3\n")));
}

/// Six days of projects that work side by side, with another machine at work on some evenings.
/// The provider weighs each project up to `misweighing` percent off the price list, shows whole
/// points, and charges a request some seconds before the transcript has it.
class SimulatedWeek : public UsageDesk {
 public:
  SimulatedWeek(std::uint64_t seed, int misweighing) : random_{seed, 0} {
    start = machine.clock - 7 * 24h;
    for (const char* project : {"a", "b", "c", "d"}) {
      const Habit habit{random_.pick(std::array{"opus", "sonnet", "haiku"}),
                        1 + (random_.between(-20, 20) * misweighing / 2000.0),
                        random_.between(500, 4000)};
      for (int day = 0; day < 6; ++day) work(project, habit, day * 24h + random_.between(0h, 3h));
    }
    for (int day = 0; day < 6; ++day) {
      if (random_.percent(60)) work("elsewhere", {"opus", 1, 3000}, day * 24h + 5h);
    }
    work("a", {"opus", 1, 1000}, 6 * 24h);
    std::ranges::sort(requests_, {},
                      [](const Request& each) { return std::tie(each.at, each.project); });
    for (const Request& request : requests_) serve(request);
  }

  /// Of the periods' points, those that a reading on this machine could show.
  PerWindow<Points> truth;

 private:
  struct Habit {
    std::string model;
    double weight = 1;
    int output = 0;
  };
  struct Request {
    Instant at;
    std::string project;
    double cost = 0;
  };
  struct Period {
    Instant reset;
    double used = 0;
    int shown = -1;
    Points unshown;
  };

  void work(const std::string& project, const Habit& habit, Duration after) {
    Instant at = start + after;
    for (int left = random_.between(30, 90); left > 0; --left) {
      at += random_.between(5s, 150s);
      const Tokens tokens{.output = random_.between(50, habit.output),
                          .cache_read = random_.between(20'000, 150'000)};
      const auto price = static_cast<double>(price_of(tokens, habit.model));
      requests_.push_back({at, project, habit.weight * price / 2e8});
      if (project == "elsewhere") continue;
      const Json usage{{"cache_read_input_tokens", tokens.cache_read}};
      respond(project, at + random_.between(0s, 8s), tokens.output,
              {{"message", {{"model", habit.model}, {"usage", usage}}}});
    }
  }

  void serve(const Request& request) {
    for (const Window window : plan_windows) {
      Period& period = periods_[window];
      if (request.at >= period.reset) period = {request.at + period_lengths[window]};
      const double cost = request.cost / (window == Window::five_hour ? 1 : 7);
      period.used += cost;
      period.unshown[request.project] += cost;
      if (request.project == "elsewhere") continue;
      for (const auto& [project, points] : std::exchange(period.unshown, {})) {
        truth[window][project] += points;
      }
      const auto used = static_cast<int>(period.used);
      if (std::exchange(period.shown, used) == used) continue;
      log_reading(request.at, window, used, period.reset, request.project);
    }
  }

  Random random_;
  std::vector<Request> requests_;
  PerWindow<Period> periods_;
};

Points in_hundredths(Points points) {
  double sum = 0;
  for (const auto& [name, each] : points) sum += each;
  for (auto& [name, each] : points) each *= 100 / sum;
  return points;
}

/// The largest error of any share of either window, in points of 100.
double worst_error(std::uint64_t seed, int misweighing) {
  SimulatedWeek week{seed, misweighing};
  const Breakdown breakdown = week.ask();
  double worst = 0;
  for (const Window window : plan_windows) {
    Points found = in_hundredths(points_of(breakdown, window));
    for (const auto& [name, share] : in_hundredths(week.truth[window])) found[name] -= share;
    for (const auto& [name, error] : found) {
      EXPECT_FALSE(std::isnan(error)) << name;
      worst = std::max(worst, std::abs(error));
    }
  }
  return worst;
}

TEST(UsageTruth, EachShareIsRightToWithinFivePointsInAHundred) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) EXPECT_LE(worst_error(seed, 0), 5) << seed;
}

TEST(UsageTruth, SoItIsInNineWeeksOfTenWhenThePriceListIsOffByAFifth) {
  int right = 0;
  for (std::uint64_t seed = 31; seed <= 40; ++seed) {
    const double error = worst_error(seed, 20);
    EXPECT_LE(error, 7) << seed;
    right += error <= 5 ? 1 : 0;
  }
  EXPECT_GE(right, 9);
}

}  // namespace
}  // namespace ccsim::testing
