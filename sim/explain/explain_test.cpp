#include "sim/explain/explain.hpp"

#include <gmock/gmock.h>

namespace ccsim {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

TEST(Explain, AStallNeedsALongerWindow) {
  const auto found =
      explain("⎿ Error: Agent stalled on\n│ all 6 attempts (no progress for 1000ms each)").value();
  EXPECT_EQ(found.timer, "the stall window, of 1000 ms");
  EXPECT_THAT(found.helps, Contains(HasSubstr("stallMs")));
  EXPECT_THAT(found.does_not_help, Contains(HasSubstr("CLAUDE_STREAM_IDLE_TIMEOUT_MS")));
}

TEST(Explain, ALostReplyNeedsALongerWatchdog) {
  const auto found = explain("agent lost its reply on all 6 attempts").value();
  EXPECT_THAT(found.helps, Contains(HasSubstr("CLAUDE_STREAM_IDLE_TIMEOUT_MS")));
  EXPECT_THAT(found.does_not_help, Contains(HasSubstr("stallMs")));
}

TEST(Explain, MixedEndingsAreNotTakenForOneThatTheyList) {
  EXPECT_THAT(explain("agent abandoned after 6 attempts: stalled, lost its reply").value().timer,
              HasSubstr("more than one"));
}

TEST(Explain, TellsALimitFromABusyApi) {
  EXPECT_THAT(explain("You’ve hit your session limit · resets 3pm").value().timer,
              HasSubstr("usage window"));
  EXPECT_THAT(
      explain("Server is temporarily limiting requests (not your usage limit)").value().timer,
      HasSubstr("retries"));
}

TEST(Explain, KnowsWhatAWorkflowShowsShortOfAnError) {
  for (const auto& [message, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"review:auth (retry 1)", "started again"},
           {"attempt 2 (stalled)", "silent for the whole window, and has started again"},
           {R"(["ok", null, "ok"])", "gives null"},
           {"what does a resume rerun?", "every later one"},
           {"You’ve hit your weekly limit · resets Mon 9am", "more than 24 hours"}}) {
    EXPECT_THAT(explain(message).value().cause, HasSubstr(cause)) << message;
  }
  EXPECT_FALSE(explain("presumed annulled"));
}

TEST(Explain, AnUnknownMessageGetsTheListOfKnownOnes) {
  EXPECT_THAT(explain("segmentation fault").error(), HasSubstr("Request timed out"));
}

}  // namespace
}  // namespace ccsim
