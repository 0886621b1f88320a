// Usage limits, paid credits and ccguard: what a run waits for, and what it does not.
#include "property_tests/task/stub_client.hpp"

namespace cctask::proof {
namespace {

struct Waits : WithClient {
  static constexpr std::string_view on_credits = R"(begin
    limits rejected 0.11 90000 ',"rateLimitType":"seven_day_opus","isUsingOverage":true'
    touch $item; answer)";
  static constexpr std::string_view gate =
      R"(echo '{"hook_event_name":"PreToolUse","session_id":"'$session'","tool_name":"Bash"}' |
         CLAUDE_CODE_SESSION_ATTENDED=0 ccguard gate)";
  /// It talks until a session is held, so that a slow start is no silence.
  static constexpr std::string_view talk_until_held =
      R"(until ccguard status --json | grep -q '"holds":\[{'; do echo starting; done; touch ~/held)";
  static constexpr std::string_view cross_threshold =
      "limits allowed 0.95 3600; until ! ccguard check >&2; do sleep 0.01; done";

  testing::AssertionResult waits(Background& runner) const {
    return runner.comes_to([&] { return !wait().is_null(); });
  }
};

TEST_F(Waits, AUsageLimitIsWaitedOutByAllWorkersAndIsNoFailure) {
  environment["CC_GUARD_OFF"] = "1";
  sh("cctask add c");
  // The second worker is free again only when the run has heard of the limit.
  EXPECT_TRUE(exits(0, cctask(client(R"(
    if [ $item = b ]; then
      until [ -e ~/again ] || cctask status --json | grep -q '"why"'; do sleep 0.01; done; answer
    elif [ $item = a ] && first_time limit; then
      limits rejected 1 3; echo $reset > ~/reset; error '"api_error_status":429'; exit 1
    else
      touch ~/again; [ $(date +%s) -ge $(cat ~/reset) ] && answer
    fi)",
                                     {"--jobs", "2", "--threshold", "1", "--attempts", "1"}))));
  EXPECT_THAT(calls(), UnorderedElementsAre("a", "a", "b", "c"));
  EXPECT_EQ(status()["breaker"]["fail_count"], 0);
}

TEST_F(Waits, ReadingsReachTheGuardAndItsThresholdIsWaitedAt) {
  Background runner{launch(client("limits allowed 0.95 3600; answer"))};
  ASSERT_TRUE(waits(runner));
  EXPECT_THAT(wait()["why"].get<std::string>(), HasSubstr("threshold"));
  EXPECT_EQ(Json::parse(sh("ccguard status --json || true"))["windows"]["five_hour"]["used"], 95);
  EXPECT_THAT(calls(), ElementsAre("a"));

  sh("touch during-the-wait; ccguard snooze");
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_THAT(uncommitted(), ElementsAre("?? during-the-wait"));
}

TEST_F(Waits, StopEndsAWait) {
  Background runner{launch(client("limits allowed 0.95 3600; answer"))};
  ASSERT_TRUE(waits(runner));
  sh("cctask stop");
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_THAT(outcomes(), ElementsAre("a unchanged", "b queued"));
}

TEST_F(Waits, ItsOwnHoldIsNotSilence) {
  sh("cctask done b");
  Background runner{launch(client(
      fmt::format("{}\n{{ {}; }} &\nsession=s; {}; answer", cross_threshold, talk_until_held, gate),
      {"--silence", "1", "--timeout", "1h", "--attempts", "1"}))};
  ASSERT_TRUE(runner.reaches("held"));
  EXPECT_FALSE(runner.ends_within(2s));
  sh("ccguard snooze");
  EXPECT_TRUE(exits(0, runner.finish()));
}

TEST_F(Waits, TheHoldOfAnotherSessionExcusesNoSilence) {
  sh("cctask done b");
  Background runner{launch(
      client(fmt::format("{}\ntouch ~/over; {}; await never", cross_threshold, talk_until_held),
             {"--silence", "1", "--attempts", "1"}))};
  ASSERT_TRUE(runner.reaches("over"));
  const process::Process other{{.argv = {"/bin/sh", "-c", fmt::format("session=other; {}", gate)},
                                .environment = environment,
                                .own_group = true}};
  EXPECT_TRUE(exits(1, runner.finish(), "silent"));
  EXPECT_TRUE(std::filesystem::exists(home() / "held"));
}

TEST_F(Waits, PaidCreditsAreNotSpent) {
  Background runner{launch(client(on_credits))};
  ASSERT_TRUE(waits(runner));
  EXPECT_THAT(sh("cctask status"), HasSubstr("credits"));
  EXPECT_THAT(calls(), ElementsAre("a"));
  EXPECT_THAT(items("failed"), IsEmpty());
}

TEST_F(Waits, PaidCreditsAreSpentIfTheUserAllowsIt) {
  EXPECT_TRUE(exits(0, cctask(client(on_credits, {"--allow-credits"}))));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
}

}  // namespace
}  // namespace cctask::proof
