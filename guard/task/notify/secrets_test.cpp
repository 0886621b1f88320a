#include "guard/task/notify/secrets.hpp"

#include "guard/task/notify/testing.hpp"

namespace cctask {
namespace {

TEST(Secrets, EveryOneIsBlankedEachTimeItAppears) {
  for (const char* variable : secret_variables) {
    Caller caller{{{variable, "s3cret\n"}}};
    EXPECT_EQ(without_secrets(caller.host, "a s3crets3cret b"), "a [hidden][hidden] b") << variable;
  }
}

TEST(Secrets, AreFoundWithinJson) {
  Caller caller{{{"CCTASK_SMTP_PASSWORD", R"(a"b\c)"}}};
  EXPECT_EQ(without_secrets(caller.host, R"({"out":"a\"b\\c"})"), R"({"out":"[hidden]"})");
}

TEST(Secrets, OneWithinAnotherLeavesNothingInView) {
  Caller caller{{{"SLACK_WEBHOOK_URL", "https://a/1"}, {"DISCORD_WEBHOOK_URL", "https://a/123"}}};
  EXPECT_EQ(without_secrets(caller.host, "https://a/123"), "[hidden]");
}

TEST(Secrets, BlankOrSelfMatchingValuesDoNotLoop) {
  Caller caller{{{"SLACK_WEBHOOK_URL", " "}, {"CCTASK_SMTP_PASSWORD", "hid"}}};
  EXPECT_EQ(without_secrets(caller.host, "a hid b"), "a [hidden] b");
}

}  // namespace
}  // namespace cctask
