#include "guard/task/notify/secrets.hpp"

#include <future>

#include "guard/task/notify/testing.hpp"

namespace cctask {
namespace {

TEST(Secrets, EveryOneIsBlankedEachTimeItAppears) {
  for (const char* variable : secret_variables) {
    Caller caller{{{variable, "s3cret\n"}}};
    EXPECT_EQ(Censor{caller.host}("a s3crets3cret b"), "a [hidden][hidden] b") << variable;
  }
}

TEST(Secrets, AreFoundWithinJson) {
  Caller caller{{{"CCTASK_SMTP_PASSWORD", R"(a"b\c)"}}};
  EXPECT_EQ(Censor{caller.host}(R"({"out":"a\"b\\c"})"), R"({"out":"[hidden]"})");
}

TEST(Secrets, OneWithinAnotherLeavesNothingInView) {
  Caller caller{{{"SLACK_WEBHOOK_URL", "https://a/1"}, {"DISCORD_WEBHOOK_URL", "https://a/123"}}};
  EXPECT_EQ(Censor{caller.host}("https://a/123"), "[hidden]");
}

TEST(Secrets, BlankOrSelfMatchingValuesDoNotLoop) {
  Caller caller{{{"SLACK_WEBHOOK_URL", " "}, {"CCTASK_SMTP_PASSWORD", "hid"}}};
  EXPECT_EQ(Censor{caller.host}("a hid b"), "a [hidden] b");
}

TEST(Secrets, TwoThatOverlapLeaveNothingInView) {
  Caller caller{{{"SLACK_WEBHOOK_URL", "https://a/123"}, {"CCTASK_SMTP_PASSWORD", "3456"}}};
  EXPECT_EQ(Censor{caller.host}("<https://a/123456>"), "<[hidden]>");
}

TEST(Secrets, AreNotSoughtInTheBlankOfAnother) {
  Caller caller{{{"SLACK_WEBHOOK_URL", "https://a/1"}, {"CCTASK_SMTP_PASSWORD", "den"}}};
  EXPECT_EQ(Censor{caller.host}("https://a/1"), "[hidden]");
}

TEST(Secrets, AreHiddenByManyThreadsWithNoHost) {
  const auto censor = [] {
    Caller caller{{{"CCTASK_SMTP_PASSWORD", "s3cret"}}};
    return Censor{caller.host};
  }();
  std::string text;
  std::string censored;
  for (int line = 0; line < 5000; ++line) {
    text += "a line with s3cret\n";
    censored += "a line with [hidden]\n";
  }
  std::array<std::future<std::string>, 4> results;
  for (auto& result : results) result = std::async(std::launch::async, std::cref(censor), text);
  for (auto& result : results) EXPECT_TRUE(result.get() == censored);
}

}  // namespace
}  // namespace cctask
