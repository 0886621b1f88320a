// The pages that the real ccsim writes, in a real browser.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "guard/process/process.hpp"
#include "property_tests/browser/browser.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::process {
namespace {

using nlohmann::json;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

constexpr const char* month = FIXTURES_DIR "/logs/simulated-month.jsonl";
constexpr const char* one_session = FIXTURES_DIR "/logs/real-client.jsonl";

struct Page : ::testing::Test {
  ScratchDirectory home;
  std::filesystem::path page = home.path() / "page.html";
  json report;
  Sight sight;

  void write(std::vector<std::string> argv) {
    argv.insert(argv.begin(), CCSIM_PATH);
    argv.insert(argv.end(), {"--json", "--html", page});
    const Outcome outcome =
        run({.argv = argv, .environment = {{"HOME", home.path()}}, .directory = home.path()});
    report = json::parse(outcome.out.empty() ? outcome.err : outcome.out);
  }

  /// The text of a page that has no fault.
  std::string shown(const std::vector<std::string>& argv, int charts) {
    write(argv);
    sight = look_at(page);
    EXPECT_THAT(sight.faults, IsEmpty());
    EXPECT_EQ(sight.charts, charts);
    return sight.text;
  }

  void put_log(const std::string& name, const json& limits) const {
    const json payload{{"session_id", "one"}, {"rate_limits", limits}};
    put_file(home.path() / name, json{{"ts", 1'800'000'000}, {"payload", payload}}.dump());
  }
};

TEST_F(Page, AWhatIfLeadsWithTheRecommendationAndItsCommand) {
  const std::string text = shown({"whatif", month, "--reserve", "20", "--weeks", "20"}, 4);
  const std::string top = text.substr(0, text.find("Usage over time"));
  const int five_hour = report["recommended"]["five_hour"];
  EXPECT_THAT(top, HasSubstr(fmt::format("Stop at {}% of the 5-hour window", five_hour)));
  EXPECT_THAT(top, HasSubstr(fmt::format("ccguard config five_hour {}", five_hour)));
  EXPECT_THAT(text, HasSubstr("No guard"));
  EXPECT_THAT(top, HasSubstr("Copy"));
  EXPECT_THAT(text, HasSubstr("Times are in "));

  const std::string advice = report["advice"];
  const auto stops = advice.find("Expect ") + 7;
  EXPECT_THAT(top,
              HasSubstr("Stops a week\n" + advice.substr(stops, advice.find(' ', stops) - stops)));
  EXPECT_THAT(sight.columns_in_view,
              ElementsAre(StartsWith("At|Wait"),
                          StartsWith("Threshold 5h / 7d|Hours blocked|Reserve 5h / 7d"),
                          StartsWith("Threshold 5h / 7d|Hours blocked|Reserve 5h / 7d")));
}

TEST_F(Page, AShortLogHasNoForecastAndAnySweepDraws) {
  const std::string text =
      shown({"whatif", one_session, "--5h", "50,none", "--pace", "10", "--mode", "stop,wait"}, 4);
  EXPECT_THAT(text, HasSubstr("Too little log"));
  EXPECT_THAT(text, HasSubstr("ccguard config five_hour"));
  EXPECT_THAT(text, Not(HasSubstr("A week like yours")));
}

TEST_F(Page, AReplayListsItsStops) {
  const std::string text = shown({"replay", month, "--5h", "60"}, 2);
  EXPECT_THAT(text, HasSubstr(fmt::format("would have stopped {} times", report["stops"].size())));
  EXPECT_LT(std::ranges::count(sight.last_choice_text, '\n'), std::ranges::count(text, '\n'))
      << "a week has fewer stops than the month";
}

TEST_F(Page, OneReadingOfOneWindowIsEnough) {
  put_log("log", {{"seven_day", {{"used_percentage", 12}, {"resets_at", 1'800'090'000}}}});
  EXPECT_THAT(shown({"replay", "log"}, 1), HasSubstr("would not have stopped"));
  EXPECT_THAT(shown({"whatif", "log"}, 2), Not(HasSubstr("Reserve 5h")));
}

TEST_F(Page, TheNameOfALogStaysTextInWhatWasAssumed) {
  // With its folder, it holds "</script>".
  const std::string path =
      "</script><b class=planted><!--<script>{data}\u2028" + std::string(80, 'w');
  const json limits{{"five_hour", {{"used_percentage", 12}, {"resets_at", 1'800'000'000}}}};
  put_file(home.path() / (path + "\xff"), json{{"rate_limits", limits}}.dump());
  const std::string text = shown({"whatif", path + "\xff"}, 2);
  EXPECT_THAT(text, HasSubstr("Missing times are estimated"));
  EXPECT_THAT(text, HasSubstr(path + "\ufffd"));
}

TEST_F(Page, ALogWithNoLimitsSaysSo) {
  put_log("log", {});
  EXPECT_THAT(shown({"replay", "log"}, 0), HasSubstr("No reading shows"));
}

TEST_F(Page, EachKindOfFaultIsSeen) {
  write({"replay", one_session});
  std::string html = file_bytes(page);
  html.insert(html.find("base-uri"), "font-src file:; ");
  put_file(page, html + R"(<b class="planted" style="display: block; width: 400px">NaN</b>
    <style>body { background: white }</style> <canvas></canvas> <script>throw 'thrown'</script>
    <img src="page.html">)");
  sight = look_at(page);
  for (const char* fault :
       {"Uncaught thrown", "Content Security Policy", "no policy", "an undrawn chart",
        "phone: horizontal overflow", "phone: the wrong scheme", "markup from a log", "missing"}) {
    EXPECT_THAT(sight.faults, Contains(HasSubstr(fault)));
  }
}

}  // namespace
}  // namespace ccguard::process
