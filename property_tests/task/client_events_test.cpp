// `cctask run --prompt`: what the client is given, and what its events make of an item.
#include "property_tests/task/stub_client.hpp"

namespace cctask::proof {
namespace {

struct Events : WithClient {
  void expect_halt_at_once(std::string_view script, std::string_view quoted) const {
    sh("rm -f ~/calls");
    EXPECT_TRUE(exits(1, cctask(client(script)), quoted));
    EXPECT_THAT(calls(), ElementsAre("a"));
    EXPECT_THAT(outcomes(), ElementsAre("a queued", "b queued"));
  }
};

TEST_F(Events, TheClientGetsThePromptTheRuleForGivingUpAndTheUsersFlags) {
  EXPECT_TRUE(exits(0, cctask(client("answer", {"--", "--tools", "", "--help"}))));
  EXPECT_THAT(at_home("call-2"),
              AllOf(testing::StartsWith("[-p][b"), HasSubstr("[--output-format][stream-json]"),
                    HasSubstr("CANNOT:"), HasSubstr("[--tools][][--help]")));
  EXPECT_TRUE(exits(2, cctask(client("", {"--", "--output-format=text"})), "--output-format"));
}

TEST_F(Events, APromptFileIsTakenAsItIsAndTheItemIsAddedIfItLacksIt) {
  put_client("answer");
  const Words arguments{"run", "--limit", "1", "--prompt-file", home() / "prompt"};
  process::put_file(home() / "prompt", "Don't run `$(x)`.\r\n\r\nPort {item}, and test {item}.\n");
  EXPECT_TRUE(exits(0, cctask(arguments)));
  EXPECT_THAT(at_home("call-1"), HasSubstr("[Don't run `$(x)`.\n\nPort a, and test a."));

  process::put_file(home() / "prompt", "Port this");
  EXPECT_TRUE(exits(0, cctask(arguments)));
  EXPECT_THAT(at_home("call-2"), testing::ContainsRegex("Port this[^]]*[ \n]b[]\n]"));
  EXPECT_TRUE(is_refused(cctask({"run", "--prompt-file", "nowhere"}), "nowhere"));
}

TEST_F(Events, AnAnswerThatQuotesALimitIsDone) {
  EXPECT_TRUE(
      exits(0, cctask(client("touch $item; answer '5-hour limit reached. API Error: 429'"))));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
}

TEST_F(Events, AnErrorWithExitZeroIsRetriedOnlySoOften) {
  EXPECT_TRUE(exits(
      1, cctask(client(R"(if [ $item = a ]; then error '"api_error_status":429'; else answer; fi)",
                       {"--attempts", "2"}))));
  EXPECT_THAT(calls(), UnorderedElementsAre("a", "a", "b"));
  EXPECT_THAT(reported("a", "reason"), HasSubstr("429"));
}

TEST_F(Events, AResultThatDidNotCompleteIsNeverOk) {
  EXPECT_TRUE(exits(1, cctask(client(R"(begin; touch $item
    [ $item = a ] || result '"is_error":false,"num_turns":1,"terminal_reason":"aborted_tools"')",
                                     {"--attempts", "1"}))));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b failed"));
  EXPECT_THAT(reported("a", "reason"), HasSubstr("no result"));
  EXPECT_THAT(tracked(), ElementsAre("task_manifest.json"));
}

TEST_F(Events, ALimitOfSizeFailsTheItemAtOnce) {
  EXPECT_TRUE(exits(1, cctask(client(R"(error '"terminal_reason":"prompt_too_long"')")), "split"));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
  EXPECT_THAT(items("failed"), ElementsAre("a", "b"));
}

TEST_F(Events, AReplyWithNoEditIsUnchangedAndItsWordsAreShown) {
  EXPECT_TRUE(exits(0, cctask(client("answer 'I could not port this file'"))));
  EXPECT_THAT(outcomes(), ElementsAre("a unchanged", "b unchanged"));
  EXPECT_TRUE(exits(0, cctask({"report"}), "I could not port this file"));
}

TEST_F(Events, AModelThatGivesUpFailsTheItemWithNoRetryAndItsEditsAreFrozen) {
  EXPECT_TRUE(exits(1, cctask(client("touch $item; answer 'CANNOT: it needs a compiler'"))));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b failed"));
  EXPECT_THAT(reported("a", "reason"), HasSubstr("it needs a compiler"));
  EXPECT_THAT(changes_in(reported("a", "branch")), ElementsAre("A\ta"));
}

TEST_F(Events, AnEditAndThenADenialIsOkOnlyIfVerifyVouchesForIt) {
  const auto* const script = "touch $item; denied 'I could not run the tests'";
  EXPECT_TRUE(exits(1, cctask(client(script, {"--attempts", "2", "--limit", "1"}))));
  EXPECT_THAT(at_home("call-2"), HasSubstr("Bash(npm test)"));
  EXPECT_THAT(cctask({"report"}).out,
              AllOf(HasSubstr("Bash(npm test)"), HasSubstr("I could not run the tests")));

  cctask(client(script, {"--verify", "true"}));
  EXPECT_THAT(outcomes(), ElementsAre("a failed", "b ok"));
  EXPECT_THAT(reported("b", "denials"), HasSubstr("Bash(npm test)"));
}

TEST_F(Events, DeniedToolsAndNoChangeHalt) {
  expect_halt_at_once("denied", "--permission-mode acceptEdits");
}

TEST_F(Events, AHookThatRefusesThePromptHaltsAndIsQuoted) {
  expect_halt_at_once(R"(begin; result '"is_error":false,"num_turns":0,"total_cost_usd":0,'\
'"result":"UserPromptSubmit operation blocked by hook:\n[./check]: no ticket number"')",
                      "no ticket number");
}

TEST_F(Events, AMistakeInTheCommandOrTheAccountHaltsWithTheClientsWords) {
  expect_halt_at_once(R"(echo "error: unknown option '--modle'" >&2; exit 1)",
                      "unknown option '--modle'");
  expect_halt_at_once(R"(begin; echo '{"type":"assistant","error":"model_not_found"}'
    error '"api_error_status":404,"result":"An issue with the selected model (sonet)."'; exit 1)",
                      "selected model (sonet)");
  expect_halt_at_once(R"(begin; echo '{"type":"assistant","error":"account_on_hold"}'
    error '"api_error_status":400,"result":"Your account is on hold"'; exit 1)",
                      "Your account is on hold");
}

TEST_F(Events, ARetryIsToldWhatVerifyPrinted) {
  EXPECT_TRUE(
      exits(0, cctask(client("touch $item; answer",
                             {"--verify", "! first_time v || { expr 6 '*' 707; false; }"}))));
  EXPECT_THAT(calls(), ElementsAre("a", "a", "b"));
  EXPECT_THAT(at_home("call-2"), HasSubstr("4242"));
  EXPECT_THAT(at_home("call-1") + at_home("call-3"), Not(HasSubstr("4242")));
}

TEST_F(Events, AGoodResultIsDoneAtOnceThoughABackgroundShellLingers) {
  EXPECT_TRUE(exits(0, cctask(client(R"(begin; touch $item
    echo '{"type":"system","subtype":"background_tasks_changed","tasks":[{"task_type":"local_bash"}]}'
    answer; await never)"))));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
}

TEST_F(Events, AnotherHookThatStopsTheClientCostsAttempts) {
  sh("ccguard config mode observe");
  EXPECT_TRUE(exits(1, cctask(client(R"(begin; limits allowed 0.95 3600
    result '"is_error":false,"num_turns":1,"terminal_reason":"hook_stopped"')",
                                     {"--attempts", "2"}))));
  EXPECT_THAT(calls(), ElementsAre("a", "a", "b", "b"));
}

TEST_F(Events, TheReportHasTheSessionAndTheCostOfAllAttempts) {
  EXPECT_TRUE(exits(0, cctask(client(R"(begin; touch $item; answer done ',"total_cost_usd":0.25')",
                                     {"--verify", "! first_time v"}))));
  EXPECT_EQ(reported("a", "cost_usd"), "0.5");
  EXPECT_EQ(reported("a", "attempts"), "2");
  EXPECT_EQ(reported("b", "session_id"), "s");
}

}  // namespace
}  // namespace cctask::proof
