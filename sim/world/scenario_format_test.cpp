#include "sim/world/scenario_format.hpp"

#include <gmock/gmock.h>

#include "sim/world/outcome_format.hpp"

namespace ccsim {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(ScenarioFile, ReadsTimesAsNumbersOrWithUnitsAndLeavesDefaultsOut) {
  const auto scenario =
      parse_scenario(R"({"version": 1, "guard": {"max_age": "1h30m", "mode": "stop"},
      "client": {"version": "2.1.9"}, "sessions": [{"start": 0.25, "turns": [{}]}]})");
  ASSERT_TRUE(scenario) << scenario.error();
  EXPECT_EQ(
      ccguard::to_text(json_of(*scenario)),
      R"({"guard":{"max_age":5400},"client":{"version":"2.1.9"},"sessions":[{"start":0.25,"turns":[{}]}]})");
}

TEST(ScenarioFile, TakesEverySettingAsAConfigDoes) {
  const auto scenario =
      parse_scenario(R"({"guard": {"version": 1, "5h": "none", "CC_GUARD_7D": "80%",
      "pace": 30, "Mode": "WAIT", "max-hold": "6h", "notify": "beep", "project": {"7d": 95}}})");
  ASSERT_TRUE(scenario) << scenario.error();
  EXPECT_EQ(json_of(*scenario)["guard"], Json::parse(R"({"five_hour": "none", "seven_day": 80,
      "pace": 30, "mode": "wait", "max_hold": 21600, "notify": "beep", "project": {"seven_day": 95}})"));
  EXPECT_EQ(scenario->guard.threshold(Window::seven_day), 80_pct) << "a project may only lower it";
}

TEST(ScenarioFile, AMistakeIsNamedWithItsPlace) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"{\n\"seed\": 1,\n}", "line 3, column 1"},
           {"[]", "expected a JSON object"},
           {R"({"version": 2})", "version: expected"},
           {R"({"sesions": []})", "sesions: no such field; here there are version, about"},
           {R"({"seed": -1})", "seed: expected a whole number, found -1"},
           {R"({"sessions": {}})", "sessions: expected a list"},
           {R"({"sessions": [{}, {"turns": [{"after": "soon"}]}]})",
            "sessions[1].turns[0].after: expected seconds"},
           {R"({"sessions": [{"kind": "headless"}]})",
            "sessions[0].turns: a headless session has one"},
           {R"({"sessions": [{"turns": [{"steps": [{"agents": [{}]}]}]}]})",
            "steps[0]: \"agents\" goes with"},
           {R"({"sessions": [{"api_key": true, "credential": "gateway"}]})", "[0].credential"},
           {R"({"sessions": [{"kind": "background", "turns": [{"kind": "btw"}]}]})",
            "nobody types"},
           {R"({"sessions": [{"turns": [{"kind": "btw", "steps": [{}]}]}]})", "turns[0].steps"},
           {R"({"sessions": [{"turns": [{"kind": "shell", "bypass": true}]}]})", "turns[0].bypass"},
           {R"({"sessions": [{"turns": [{"kind": "loop", "ticks": 2}]}]})", "turns[0].ticks"},
           {R"({"sessions": [{"turns": [{"steps": [{"kind": "reply", "also": 1}]}]}]})",
            "steps[0].also"},
           {R"({"second_login": {"five_hour": {"resets_in": "6h"}}})", "over 5 hours"},
           {R"({"guard": {"mode": "pause"}})",
            R"(guard: mode: "pause" is not one of stop, wait, observe)"},
           {R"({"guard": {"five_hour": 0.8}})", "guard: five_hour: \"0.8\" is not a percentage"},
           {R"({"guard": {"installed": 0}})", "guard: installed: expected true or false"},
           {R"({"guard": {"project": {"mode": "wait"}}})",
            "guard: project: mode: a project may only"},
           {R"({"sessions": [{"entrypoint": "sdk"}]})", "sessions[0].entrypoint"},
           {R"({"sessions": [{"turns": [{"kind": "command"}]}]})", "turns[0].line"},
           {R"({"sessions": [{"turns": [{"kind": "compact", "steps": [{}]}]}]})", "turns[0].steps"},
           {R"({"sessions": [{"turns": [{"steps": [{"kind": "named"}]}]}]})", "steps[0].name"},
           {R"({"sessions": [{"turns": [{"steps": [{"kind": "workflow", "stages": [
                {"agents": [{}, {"foreground": true}]}]}]}]}]})",
            "stages[0].agents[1].foreground"},
           {R"({"client": {"version": "2.1"}})", "client.version: expected a version"},
           {R"({"account": {"fastest": 3}})", "account.slowest: less than fastest"},
           {R"({"faults": {"io_errors": 0.5}})", "faults.io_errors: expected a whole number"},
           {R"({"incidents": [{"act": "sleep", "length": -1}]})", "incidents[0].length"},
           {R"({"incidents": [{"percent": 5, "length": 1}]})", "incidents[0].percent"},
           {R"({"incidents": [{"session": 0}]})", "incidents[0].session: there is no such"},
           {R"({"sessions": [{}], "incidents": [{"act": "off", "session": 0}]})",
            "incidents[0].session: it goes with"},
           {R"({"expect": {"request": 1}})", "expect.request: no such field"},
           {R"({"expect": {"requests": {"max": 1}}})",
            "expect.requests: expected a number, or bounds"}}) {
    const auto scenario = parse_scenario(text);
    EXPECT_THAT(scenario ? "no error" : scenario.error(), HasSubstr(message)) << text;
  }
}

TEST(Expectation, IsAValueOrBounds) {
  const Scenario scenario{
      .expect = R"({"requests": 4, "results": {"at_least": 2}, "restarts": {"at_most": 1},
      "rejected": {"at_least": 0, "at_most": 0}, "turns": ["answered"]})"};
  const Outcome met{.requests = 4, .turns = {TurnEnd::answered}, .results = 2, .restarts = 1};
  EXPECT_THAT(unmet_expectations(scenario, json_of(met)), ElementsAre());
  EXPECT_THAT(unmet_expectations(scenario, json_of(Outcome{.results = 1, .restarts = 2})),
              ElementsAre("requests: expected 4, got 0", HasSubstr("results"),
                          HasSubstr("restarts"), HasSubstr("turns")));
}

TEST(ScenarioFormat, AScriptIsForTheProbeAndSessionsAreForTheSimulator) {
  const auto* script =
      R"({"script":[{"five_hour":{"used":95}},{"event":"tool","expect":"block"}]})";
  EXPECT_EQ(ccguard::to_text(json_of(parse_scenario(script, Player::probe).value())), script);
  EXPECT_EQ(parse_scenario(script).error(), "script: only `ccsim probe` runs one");
  EXPECT_FALSE(parse_scenario(R"({"sessions": [{}]})", Player::probe));
  EXPECT_EQ(parse_scenario(R"({"script": [{}, {"event": "stop"}]})", Player::probe).error(),
            "script[1].expect: each hook has one, and a status line has none");
}

}  // namespace
}  // namespace ccsim
