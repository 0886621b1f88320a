// `cctask run --prompt`, with a script in place of the client, and ccguard beside it.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

/// The events, cut down to what matters. `limits` takes a status, a share, and seconds to the
/// reset.
constexpr std::string_view client_prelude = R"sh(
item=$2; echo "$item" >> ~/calls; call=$(grep -c . ~/calls)
answer() { echo '{"type":"result","subtype":"success","is_error":false,"result":"'"$1"'"}'; }
error() { echo '{"type":"result","subtype":"success","is_error":true,'"$1"'}'; }
limits() {
  reset=$(($(date +%s) + $3))
  echo '{"type":"rate_limit_event","session_id":"s","rate_limit_info":{"status":"'$1'","resetsAt":'$reset',' \
    '"unifiedWindows":{"five_hour":{"utilization":'$2',"resetsAt":'$reset'}}}}'
}
)sh";

struct Events : Batch {
  Events() { init({"a", "b"}); }

  Words client(std::string_view script, Words options = {}) const {
    put_script(home() / "bin/claude", fmt::format("{}{}", client_prelude, script));
    options.insert(options.begin(), {"run", "--prompt", "{item}"});
    return options;
  }
};

TEST_F(Events, TheClientGetsThePromptAndTheUsersFlags) {
  EXPECT_TRUE(exits(0, cctask(client(R"(printf '[%s]' "$@" > ~/flags; answer)",
                                     {"--", "--tools", "", "--help"}))));
  EXPECT_EQ(at_home("flags"),
            "[-p][b][--output-format][stream-json][--verbose][--tools][][--help]");
  EXPECT_TRUE(exits(2, cctask(client("", {"--", "--output-format=text"})), "leave out"));
}

TEST_F(Events, AnAnswerThatQuotesALimitIsDone) {
  EXPECT_TRUE(exits(0, cctask(client("answer '5-hour limit reached. API Error: 429'"))));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
}

TEST_F(Events, AUsageLimitIsWaitedOutAndIsNoFailure) {
  environment["CC_GUARD_OFF"] = "1";
  const auto outcome = cctask(client(R"(
    if [ $call = 1 ]; then limits rejected 1 2; echo $reset > ~/reset; error '"api_error_status":429'; exit 1; fi
    [ $(date +%s) -ge $(cat ~/reset) ] && answer)",
                                     {"--threshold", "1", "--attempts", "1"}));
  EXPECT_TRUE(exits(0, outcome, "a usage limit; waiting until"));
  EXPECT_THAT(calls(), ElementsAre("a", "a", "b"));
  EXPECT_EQ(file("cb_state.json"), "");
}

TEST_F(Events, AnErrorWithExitZeroIsRetriedOnlySoOften) {
  const auto outcome =
      cctask(client(R"(if [ $item = a ]; then error '"api_error_status":429'; else answer; fi)",
                    {"--attempts", "2"}));
  EXPECT_TRUE(exits(1, outcome, "backing off"));
  EXPECT_THAT(calls(), ElementsAre("a", "a", "b"));
  EXPECT_EQ(manifest()["failed"][0]["reason"], "an API error (429)");
}

TEST_F(Events, AClientThatGivesNoResultIsNotDone) {
  EXPECT_TRUE(exits(1, cctask(client("", {"--attempts", "1"})), "gave no result"));
  EXPECT_THAT(items("completed"), IsEmpty());
}

TEST_F(Events, ALimitOfSizeFailsTheItemAtOnce) {
  EXPECT_TRUE(
      exits(1, cctask(client(R"(error '"terminal_reason":"prompt_too_long"')")), "split the item"));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
  EXPECT_THAT(items("failed"), ElementsAre("a", "b"));
}

TEST_F(Events, DeniedToolsHaltOnlyIfNothingChanged) {
  const auto outcome = cctask(client(R"([ $item = a ] && touch a
    echo '{"type":"result","permission_denials":[{"tool_name":"Edit"}]}')"));
  EXPECT_TRUE(exits(1, outcome, "--permission-mode acceptEdits"));
  EXPECT_THAT(items("completed"), ElementsAre("a"));
  EXPECT_THAT(items("queued"), ElementsAre("b"));
}

TEST_F(Events, ReadingsReachTheGuardAndItsThresholdIsWaitedAt) {
  process::Process runner{in_background(client("limits allowed 0.95 3600; answer"))};
  ASSERT_TRUE(says("ccguard's threshold is reached"));
  EXPECT_EQ(Json::parse(sh("ccguard status --json || true"))["windows"]["five_hour"]["used"], 95);
  EXPECT_THAT(calls(), ElementsAre("a"));

  sh("touch during-the-wait; ccguard snooze");
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_THAT(uncommitted(), ElementsAre("?? during-the-wait"));
}

TEST_F(Events, AHoldIsNotSilence) {
  sh("cctask done b");
  // It talks until it is held, so that a slow start is no silence either.
  process::Process runner{launch(client(R"(limits allowed 0.95 3600
    until ! ccguard check >&2; do sleep 0.01; done
    { until ccguard status --json | grep -q '"holds":\[{'; do echo starting; done; touch ~/held; } &
    echo '{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash"}' |
      CLAUDE_CODE_SESSION_ATTENDED=0 ccguard gate
    answer)",
                                        {"--silence", "1", "--timeout", "1h", "--attempts", "1"}))};
  ASSERT_TRUE(appears("held"));
  EXPECT_FALSE(runner.ends_within(2s));
  sh("ccguard snooze");
  EXPECT_TRUE(exits(0, runner.finish()));
}

}  // namespace
}  // namespace cctask::proof
