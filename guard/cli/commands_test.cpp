#include "guard/cli/testing.hpp"

namespace ccguard::testing {
namespace {

TEST_F(Terminal, EveryCommandHasHelpWithAnExample) {
  const std::string overview = ccguard({"--help"}).out;
  for (const char* name : {"sensor", "gate", "status", "config", "snooze", "resume", "off", "on",
                           "forget", "check", "wait", "install", "uninstall", "doctor"}) {
    EXPECT_THAT(overview, HasSubstr(fmt::format("\n  {} ", name)));
    const Outcome help = ccguard({name, "--help"});
    EXPECT_EQ(help.exit_code, 0);
    EXPECT_THAT(help.out, HasSubstr("Example:")) << name;
  }
  EXPECT_TRUE(machine.files.empty());
}

TEST_F(Terminal, WrongUseExits2AndNamesTheWord) {
  for (const auto& words : std::vector<std::vector<std::string_view>>{{"stats"},
                                                                      {"status", "--jsno"},
                                                                      {"off", "now"},
                                                                      {"snooze", "awhile"},
                                                                      {"config", "threshold"},
                                                                      {"config", "5h", "900"},
                                                                      {"config", "5h", "-50"}}) {
    const Outcome outcome = ccguard(words);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(words.back()));
  }
  EXPECT_TRUE(machine.files.empty());
}

TEST_F(Terminal, NoArgumentMakesAHookFail) {
  EXPECT_TRUE(ccguard({"gate", "--from-a-later-release", "x"}, to_text(tool())).passed());
  EXPECT_EQ(ccguard({"sensor", "--what"}, "{}").exit_code, 0);
}

TEST_F(Terminal, ConfigSetsShowsAndRemovesASetting) {
  EXPECT_THAT(ccguard({"config", "five_hour", "70"}).out, HasSubstr("five_hour is 70"));
  EXPECT_EQ(ccguard({"config", "5h"}).out, "70\n");
  environment["CC_GUARD_MODE"] = "wait";
  EXPECT_THAT(ccguard({"config", "mode", "observe"}).out, HasSubstr("but here mode is wait"));
  const std::string all = ccguard({"config"}).out;
  EXPECT_THAT(all, HasSubstr("70       user: /home/.claude/ccguard/config.json"));
  EXPECT_THAT(all, HasSubstr("wait     environment: CC_GUARD_MODE"));
  ccguard({"config", "five_hour", "default"});
  EXPECT_EQ(ccguard({"config", "--json"}).json()["five_hour"],
            (Json{{"value", 90}, {"origin", "default"}}));
}

TEST_F(Terminal, ABrokenConfigIsNamedAndLeftAloneAndOffStillWorks) {
  const std::string broken = "{\"mode\": \"wait\",\n}";
  machine.put(paths.config(), broken);
  const Outcome outcome = ccguard({"config", "5h", "70"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("config.json: parse error at line 2"));
  EXPECT_EQ(machine.get(paths.config()), broken);
  fresh("A", five_hour(95));
  EXPECT_EQ(ccguard({"off"}).exit_code, 0);
  EXPECT_TRUE(gate().passed());
}

TEST_F(Terminal, ASnoozeEndsByItselfOrWithResume) {
  EXPECT_THAT(ccguard({"snooze"}).out, HasSubstr("No window blocks"));
  fresh("A", five_hour(95));
  EXPECT_THAT(ccguard({"snooze", "5m"}).out, HasSubstr("until Fri 15 Jan 08:05"));
  EXPECT_TRUE(gate().passed());
  machine.clock += 5min;
  EXPECT_TRUE(gate().stopped());
  ccguard({"snooze"});
  ccguard({"resume"});
  EXPECT_TRUE(gate().stopped());
}

TEST_F(Terminal, ASnoozeDoesNotLiftTheOtherWindow) {
  fresh("A", five_hour(95));
  ccguard({"snooze"});
  fresh("A", seven_day(95));
  EXPECT_THAT(gate().out, HasSubstr("weekly"));
}

TEST_F(Terminal, ASnoozeReachesASessionWithAThresholdOfItsOwn) {
  fresh("A", five_hour(60));
  environment["CC_GUARD_5H"] = "50";
  auto held = start_gate(agent_tool());
  ASSERT_TRUE(held.step().held());
  environment.erase("CC_GUARD_5H");
  ccguard({"snooze"});
  EXPECT_TRUE(held.step().passed());
}

TEST_F(Terminal, OffLastsUntilOnWhileTheSensorGoesOn) {
  ccguard({"off"});
  fresh("A", five_hour(95));
  EXPECT_TRUE(gate().passed());
  ccguard({"on"});
  EXPECT_TRUE(gate().stopped());
}

TEST_F(Terminal, WhatIsForgottenDoesNotComeBackWithARepeat) {
  fresh("A", five_hour(95));
  ccguard({"forget"});
  repeat("A", five_hour(95));
  EXPECT_TRUE(gate().passed());
  fresh("A", five_hour(95));
  EXPECT_TRUE(gate().stopped());
}

TEST_F(Terminal, StatusGivesTheBurnRateAndWhenTheThresholdComes) {
  fresh("A", five_hour(70));
  machine.clock += 15min;
  fresh("A", five_hour(80));
  const Json json = ccguard({"status", "--json"}).json();
  EXPECT_EQ(json["blocked"], false);
  EXPECT_EQ(json["windows"]["five_hour"], Json::parse(R"({"used": 80, "threshold": 90,
      "background_threshold": null, "budget": null, "spent": null, "resets_at": 1800003600,
      "level": "near", "age": 0, "snoozed_until": null, "snoozed_up_to": null,
      "points_per_hour": 40, "threshold_at": 1800001800})"));
  EXPECT_EQ(json["windows"]["seven_day"]["used"], nullptr);
  EXPECT_THAT(
      ccguard({"status"}).out,
      HasSubstr("40.0 points an hour; at that rate it reaches the threshold Fri 15 Jan 08:30"));
}

TEST_F(Terminal, StatusListsLiveHoldsOnly) {
  fresh("A", five_hour(95));
  auto held = start_gate(agent_tool());
  held.step();
  const Json json = ccguard({"status", "--json"}).json();
  EXPECT_EQ(json["blocked"], true);
  EXPECT_EQ(json["holds"].at(0)["until"], to_epoch(reset));
  EXPECT_THAT(ccguard({"status"}).out, HasSubstr("an agent in /project (session A)"));
  held.host.kill();
  EXPECT_EQ(ccguard({"status", "--json"}).json()["holds"], Json::array());
}

TEST_F(Terminal, CheckAndWaitServeScripts) {
  EXPECT_TRUE(ccguard({"check"}).passed());
  EXPECT_TRUE(ccguard({"wait"}).passed());
  fresh("A", five_hour(95));
  EXPECT_EQ(ccguard({"check"}).exit_code, 1);
  EXPECT_EQ(ccguard({"wait"}).exit_code, 0);
  EXPECT_EQ(machine.clock, reset);
}

}  // namespace
}  // namespace ccguard::testing
