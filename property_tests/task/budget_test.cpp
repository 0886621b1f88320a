// `cctask run --budget`, and the headroom.
#include "property_tests/task/stub_client.hpp"

namespace cctask::proof {
namespace {

struct Spending : WithClient {
  /// `spend N` is a response that takes N more points of the week.
  static constexpr std::string_view account = R"(
    [ -e ~/used ] || { echo 10 > ~/used; echo $(($(date +%s) + 90000)) > ~/week; }
    spend() {
      echo $(($(cat ~/used) + $1)) > ~/used
      window=seven_day limits allowed 0.$(cat ~/used) $(($(cat ~/week) - $(date +%s)))
    }
    begin; spend 0
  )";

  process::Outcome run_within(const char* points, std::string_view script) const {
    return cctask(client(fmt::format("{}{}", account, script), {"--budget", points}));
  }
};

TEST_F(Spending, ABudgetIsForAllRunsOfATaskAndAHigherOneGoesOn) {
  sh("cctask add c d");
  const auto* const work = "spend 2; touch $item; answer";
  const auto first = run_within("4", work);
  EXPECT_TRUE(exits(1, first));
  EXPECT_THAT(first.err, HasSubstr("has spent 4 weekly points, of a budget of 4"));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok", "c queued", "d queued"));
  EXPECT_TRUE(exits(1, run_within("4", work)));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));

  const auto last = run_within("8", work);
  EXPECT_TRUE(exits(0, last));
  EXPECT_THAT(last.err, HasSubstr("has spent 8 weekly points"));
}

TEST_F(Spending, ABudgetOutlastsTheWeek) {
  EXPECT_TRUE(exits(1, run_within("3", "spend 3; answer")));
  sh("ccguard forget; echo 10 > ~/used; echo $(($(date +%s) + 500000)) > ~/week; cctask add c");
  const auto outcome = run_within("4", "spend 1; answer");
  EXPECT_THAT(outcome.err, HasSubstr("has spent 4 weekly points"));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
}

TEST_F(Spending, AWorkerThatGoesOnPastItIsEndedAndLosesNoEditOrAttempt) {
  const auto* const asks_the_gate = R"(echo half > $item; spend 2
    until ! ccguard check >&2; do sleep 0.01; done
    echo '{"hook_event_name":"PreToolUse","session_id":"s"}' | CLAUDE_CODE_SESSION_ATTENDED=0 ccguard gate
    touch ~/passed)";
  for (const auto& [points, script] :
       {std::pair{"2", asks_the_gate}, {"3", "echo half > $item; spend 3; sleep 900"}}) {
    const auto outcome = run_within(points, script);
    EXPECT_TRUE(exits(1, outcome));
    EXPECT_THAT(outcome.err, HasSubstr("a: the budget is spent. Its edits are on the branch"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("waiting until")));
  }
  EXPECT_FALSE(std::filesystem::exists(home() / "passed"));
  EXPECT_THAT(outcomes(), ElementsAre("a queued", "b queued"));
  EXPECT_EQ(status()["breaker"]["fail_count"], 0);
}

TEST_F(Spending, ItSaysSoIfNoReadingCame) {
  const auto outcome = cctask(client("answer", {"--budget", "5"}));
  EXPECT_TRUE(exits(0, outcome));
  EXPECT_THAT(outcome.err, HasSubstr("--budget has counted nothing"));
  EXPECT_TRUE(exits(2, cctask(client("answer", {"--budget", "0"}))));
}

TEST_F(Spending, ARunLeavesTheHeadroom) {
  environment["CC_GUARD_HEADROOM"] = "20";
  Background runner{launch(client("limits allowed 0.75 3600; answer"))};
  ASSERT_TRUE(runner.comes_to([&] { return !wait().is_null(); }));
  EXPECT_THAT(wait()["why"].get<std::string>(), HasSubstr("background work"));
  EXPECT_THAT(calls(), ElementsAre("a"));
  sh("ccguard snooze");
  EXPECT_TRUE(exits(0, runner.finish()));
}

}  // namespace
}  // namespace cctask::proof
