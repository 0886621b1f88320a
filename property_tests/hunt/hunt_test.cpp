// What can be known of the hunt without the client.
#include <gmock/gmock.h>

#include "property_tests/client/drivable.hpp"
#include "property_tests/hunt/likeness.hpp"
#include "property_tests/hunt/worlds.hpp"
#include "sim/world/schema.hpp"

namespace ccsim::hunt {
namespace {

using testing::HasSubstr;

const Repertoire small_client{{"a", "b", "c", "d", "e", "f", "g"}, {"One", "Two"}};

std::string text_of(const Scenario& world) {
  return json_of(world).dump();
}

TEST(Worlds, AreScenarioFilesThatTheHarnessDrivesAndBetweenThemHaveEverything) {
  std::string all;
  for (std::uint64_t seed = 1; seed <= 150; ++seed) {
    const std::string text = text_of(draw_world(seed, small_client));
    const auto world = parse_scenario(text);
    ASSERT_TRUE(world) << seed << ": " << world.error();
    EXPECT_TRUE(client::check_drivable(*world)) << text;
    all += text;
  }
  for (const char* word :
       {"failing",      "together",         "tool_time", "invalid",  "reply",         "fetch",
        "named",        "foreground",       "delegates", "workflow", "compact",       "command",
        "own_hooks",    "escape",           "clear",     "resume",   "loop",          "btw",
        "shell",        "headless",         "sdk",       "ide",      "desktop",       "background",
        "second_login", "bypass",           "off",       "forget",   "set_threshold", "uninstall",
        "headroom",     "budget_five_hour", "weight",    "release",  "wind_down",     "session"}) {
    EXPECT_NE(all.find(fmt::format("\"{}\"", word)), std::string::npos) << word;
  }
}

TEST(Worlds, OftenBringOutTheFlawsOfAGuard) {
  for (const char* name : {"leaky-bypass", "agents-at-tools", "main-at-hooks", "deny-paid-tools",
                           "no-accounts", "global-snooze", "no-release", "nagging"}) {
    const Design* design = find_design(name);
    int failures = 0;
    for (std::uint64_t seed = 1; seed <= 100; ++seed) {
      const Subject subject{Level::rules, design, design->breaks};
      if (simulate(draw_world(seed, small_client), subject).violation) ++failures;
    }
    EXPECT_GE(failures, 3) << name;
  }
}

TEST(Worlds, DifferBetweenReleasesOnlyInNames) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const Scenario world = draw_world(seed, small_client);
    if (is_modelled(world)) {
      EXPECT_EQ(text_of(world), text_of(draw_world(seed, {{"x"}, {"Y"}})));
    }
  }
}

TEST(Survey, TriesEachCommandWithAndWithoutAnArgumentAndEachTool) {
  std::string all;
  for (const auto& [name, world] : survey_worlds(small_client)) {
    EXPECT_TRUE(parse_scenario(text_of(world))) << name;
    all += text_of(world);
  }
  for (const std::string& command : small_client.commands) {
    EXPECT_THAT(all, HasSubstr("\"/" + command + '"'));
    EXPECT_THAT(all, HasSubstr("\"/" + command + " hello\""));
  }
  for (const std::string& tool : small_client.tools) EXPECT_THAT(all, HasSubstr(tool));
}

TEST(Likeness, AllowsEitherEndOfARaceAndNothingElse) {
  // The second response reaches the threshold at about the time of the snooze.
  const Scenario race =
      parse_scenario(R"({"account": {"five_hour": {"used": 48}}, "guard": {"five_hour": 50},
      "client": {"refresh": 0}, "incidents": [{"at": 2}],
      "sessions": [{"turns": [{"steps": [{"times": 2, "tool_time": 0.8}]}]}]})")
          .value();
  const Outcome stopped{.requests = 2, .turns = {TurnEnd::stopped}, .yields = {{2}}};
  const Outcome answered{
      .requests = 3, .past_threshold = 1, .turns = {TurnEnd::answered}, .yields = {{2}}};
  EXPECT_FALSE(compare_with_simulator(race, stopped));
  EXPECT_FALSE(compare_with_simulator(race, answered));

  Outcome lossy = stopped;
  lossy.yields = {{1}};
  EXPECT_EQ(compare_with_simulator(race, lossy).value().detail,
            "yields/0/commands is 1 on the client, and one of [2] in the simulator");
}

}  // namespace
}  // namespace ccsim::hunt
