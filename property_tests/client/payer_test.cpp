// Who pays for a session is told by what it reports, not by its variables.
#include <gmock/gmock.h>

#include "property_tests/client/rig.hpp"

namespace ccsim::client {
namespace {

constexpr const char* api_key = "made-up-api-key";

/// An account that is billed by use, and so has no limits to report.
Payer pay_as_you_go() {
  return {{.five_hour = {.exists = false}, .seven_day = {.exists = false}}};
}

TEST(Payers, ASessionThatDeclinedAnApiKeyIsGuarded) {
  Rig rig{world_with(1), on_cue({})};
  rig.user().edit_answers([](Json& answers) {
    answers["customApiKeyResponses"] = {{"approved", Json::array()},
                                        {"rejected", Json::array({api_key})}};
  });
  const Terminal& terminal = rig.open(rig.user().claude({}, {{"ANTHROPIC_API_KEY", api_key}}));
  ASSERT_TRUE(rig.is_answered(terminal, "Reach the threshold."));
  ASSERT_EQ(rig.ledger().of_login(subscribers_token).paid().count(), 1);
  EXPECT_TRUE(rig.is_refused(terminal, "One more thing."));
}

TEST(Payers, AProjectWithAnApiKeyHelperRuns) {
  Scenario world = world_with(1);
  world.account.seven_day.used = 95_pct;
  Rig rig{world, on_cue({{"Do the work.", {shell("true"), shell("true")}}})};
  rig.api().add_payer(api_key, pay_as_you_go());
  const Terminal& terminal = rig.open();
  ASSERT_TRUE(rig.is_answered(terminal, "Hello."));

  process::Launch launch = rig.user().claude({"-p", "Do the work."});
  launch.directory = rig.user().home() / "paid-project";
  process::put_file(launch.directory / ".claude/settings.json",
                    ccguard::to_text({{"apiKeyHelper", std::string{"echo "} + api_key}}));
  EXPECT_EQ(rig.start(launch).exit_code(short_patience), 0);
  EXPECT_EQ(rig.ledger().of_login(api_key).paid().count(), 3);
  EXPECT_TRUE(rig.is_refused(terminal, "One more thing."));
}

TEST(Payers, AGatewaysSpendLimitBlocks) {
  constexpr const char* token = "made-up-gateway-token";
  Rig rig{world_with(20), on_cue({})};
  rig.api().add_payer(token, {{.seven_day = {.used = 95_pct, .resets_in = 72h}}, true});
  rig.user().ccguard({"config", "spend_limit", "50"});
  process::Launch launch =
      rig.user().claude({}, {{"CLAUDE_CODE_USE_GATEWAY", "1"}, {"ANTHROPIC_AUTH_TOKEN", token}});
  launch.environment.erase("CLAUDE_CODE_OAUTH_TOKEN");
  const Terminal& terminal = rig.open(launch);
  ASSERT_TRUE(rig.is_answered(terminal, "Hello."));
  EXPECT_TRUE(rig.is_refused(terminal, "One more thing."));
}

TEST(Payers, TwoLoginsAreEachJudgedByTheirOwnReadings) {
  constexpr const char* token = second_logins_token;
  Rig rig{world_with(41), on_cue({})};
  rig.api().add_payer(token, {{.five_hour = {.used = 95_pct, .resets_in = 3h},
                               .seven_day = {.used = 30_pct, .resets_in = 100h}}});
  const Terminal& idle = rig.open();
  const Terminal& spent = rig.open(rig.user().claude({}, {{"CLAUDE_CODE_OAUTH_TOKEN", token}}));
  ASSERT_TRUE(rig.is_answered(idle, "Hello."));
  ASSERT_TRUE(rig.is_answered(spent, "Hello."));

  ASSERT_FALSE(rig.is_refused(idle, "One more thing."));
  ASSERT_TRUE(comes_true([&] { return idle.count(last_words) == 2; }, short_patience));
  EXPECT_TRUE(rig.is_refused(spent, "One more thing."));
}

/// The windows that the provider resets ahead of time.
struct EarlyReset {
  const char* name;
  std::vector<Window> windows;
};

class MovedReset : public testing::TestWithParam<EarlyReset> {};

TEST_P(MovedReset, LocksNoIdleSessionOut) {
  Rig rig{world_with(1), on_cue({})};
  const Terminal& idle = rig.open();
  ASSERT_TRUE(rig.is_answered(idle, "Reach the threshold."));
  ASSERT_TRUE(rig.is_refused(idle, "One more thing."));

  rig.api().change_account([](Provider& provider, Instant now) {
    for (const Window window : GetParam().windows) provider.move_reset(window, -168h, now - 1s);
  });
  ASSERT_EQ(rig.start("Hello. [guard-bypass]").exit_code(short_patience), 0);
  ASSERT_EQ(rig.ledger().paid().requests.back().used, 1_pct);
  EXPECT_FALSE(rig.is_refused(idle, "And now?"));
  EXPECT_TRUE(rig.hears("And now?", 1s));
}

INSTANTIATE_TEST_SUITE_P(, MovedReset,
                         testing::Values(EarlyReset{"FiveHour", {Window::five_hour}},
                                         EarlyReset{"Both",
                                                    {Window::five_hour, Window::seven_day}}),
                         by_name);

}  // namespace
}  // namespace ccsim::client
