#include "guard/task/notify/destinations.hpp"

#include "guard/task/notify/testing.hpp"

// These tests read settings, and send nothing.
namespace cctask {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

ccguard::Environment mail_settings_with(ccguard::Environment changes) {
  changes.insert(
      {{"CCTASK_SMTP_URL", "smtps://s3cret.invalid"}, {"CCTASK_MAIL_TO", "a@b.invalid"}});
  return changes;
}

void expect_one_warning(const ccguard::Environment& environment, std::string_view text) {
  Caller caller{environment};
  EXPECT_THAT(caller.notifier().channels(), IsEmpty()) << text;
  EXPECT_THAT(caller.warnings, ElementsAre(AllOf(HasSubstr(text), Not(HasSubstr("s3cret")))));
}

TEST(Destinations, NoSettingsMeanNoChannelsAndNoWarnings) {
  Caller caller{{}};
  EXPECT_THAT(caller.notifier().channels(), IsEmpty());
  EXPECT_THAT(caller.warnings, IsEmpty());
}

TEST(Destinations, AllThreeCanBeSetUp) {
  Caller caller{mail_settings_with({{"SLACK_WEBHOOK_URL", "https://a.invalid/x\r\n"},
                                    {"DISCORD_WEBHOOK_URL", "https://b.invalid/x?thread_id=1"}})};
  EXPECT_THAT(caller.notifier().channels(), ElementsAre("Slack", "Discord", "mail"));
  EXPECT_THAT(caller.warnings, IsEmpty());
}

TEST(Destinations, DiscordIsAskedForAVersionThatCountsSeconds) {
  const auto called_for = [](const std::string& site, const std::string& api) {
    Caller caller{{{"DISCORD_WEBHOOK_URL", site + api + "/webhooks/1/t?thread_id=2"}}};
    return read_discord_webhook(caller.host).value().value().url;
  };
  for (const std::string site :
       {"https://discord.com", "https://ptb.discord.com", "https://discordapp.com"}) {
    for (const char* api : {"/api", "/api/v6", "/api/v7", "/api/v10"}) {
      EXPECT_EQ(called_for(site, api), site + "/api/v10/webhooks/1/t?thread_id=2");
    }
    EXPECT_EQ(called_for(site, "/api/v11"), site + "/api/v11/webhooks/1/t?thread_id=2");
  }
  EXPECT_EQ(called_for("https://a.invalid", "/api"),
            "https://a.invalid/api/webhooks/1/t?thread_id=2");
}

TEST(Destinations, AWebhookMustBeAnHttpUrl) {
  for (const char* url : {"s3cret", "file:///s3cret", "smtp://localhost/s3cret", "https://",
                          "https://a.invalid:99999/s3cret", "https://a.invalid/s3cret\nx"}) {
    expect_one_warning({{"SLACK_WEBHOOK_URL", url}}, "SLACK_WEBHOOK_URL is not a URL");
  }
}

TEST(Destinations, OnlyLoopbackMayGoWithoutHttps) {
  for (const char* name : {"localhost", "127.0.0.1:80", "127.9.9.9", "[::1]:80"}) {
    Caller caller{{{"SLACK_WEBHOOK_URL", fmt::format("http://{}/x", name)}}};
    EXPECT_THAT(caller.notifier().channels(), ElementsAre("Slack")) << name;
  }
  for (const char* name : {"a.invalid", "localhost.invalid", "127.0.0.1.invalid", "192.0.2.127"}) {
    expect_one_warning({{"DISCORD_WEBHOOK_URL", fmt::format("http://{}/s3cret", name)}},
                       "DISCORD_WEBHOOK_URL must begin with https://");
  }
}

TEST(Destinations, HalfSetMailNamesWhatIsMissing) {
  expect_one_warning({{"CCTASK_MAIL_TO", "a@b.invalid"}}, "CCTASK_SMTP_URL is not set");
  expect_one_warning({{"CCTASK_SMTP_PASSWORD", "s3cret"}}, "CCTASK_SMTP_URL is not set");
  expect_one_warning({{"CCTASK_SMTP_URL", "smtp://s3cret.invalid"}}, "CCTASK_MAIL_TO is not set");
  expect_one_warning(mail_settings_with({{"CCTASK_SMTP_USER", "ann"}}), "set both");
  expect_one_warning(mail_settings_with({{"CCTASK_SMTP_PASSWORD", "s3cret"}}), "set both");
}

TEST(Destinations, MalformedMailNamesWhatIsWrong) {
  for (const char* address : {"ann", "@b", "a@", "a@b@c", "a@b,", "A <a@b>", "a@b\r\nDATA"}) {
    for (const char* variable : {"CCTASK_MAIL_TO", "CCTASK_MAIL_FROM"}) {
      expect_one_warning(mail_settings_with({{variable, address}}), variable);
    }
  }
  expect_one_warning(mail_settings_with({{"CCTASK_SMTP_URL", "https://s3cret.invalid"}}),
                     "smtps://");
  expect_one_warning(mail_settings_with({{"CCTASK_SMTP_URL", "smtp://ann:s3cret@a.invalid"}}),
                     "must not hold a user or a password");
}

}  // namespace
}  // namespace cctask
