#include "guard/task/core/step.hpp"

#include <gmock/gmock.h>

namespace cctask {
namespace {

using ::testing::HasSubstr;

constexpr Instant judged_at = ccguard::from_epoch(1'800'000'000);
constexpr std::string_view good_result = R"({"type":"result","subtype":"success","num_turns":2})";
constexpr std::string_view denied_result =
    R"({"type":"result","subtype":"success","num_turns":2,)"
    R"("permission_denials":[{"tool_name":"Bash","tool_input":{"command":"npm test"}}]})";
constexpr std::string_view credits_event =
    R"({"type":"rate_limit_event","rate_limit_info":)"
    R"({"status":"rejected","isUsingOverage":true,"resetsAt":1800003600}})";

ClientStream having_read(std::string_view line) {
  ClientStream stream;
  stream.take_line(line);
  return stream;
}

MATCHER_P2(is_judged, verdict, words, "") {
  *result_listener << "verdict " << static_cast<int>(arg.verdict) << ": " << arg.reason;
  return arg.verdict == verdict && arg.reason.find(words) != std::string::npos;
}

struct Judge : ::testing::Test {
  Policy policy;

  [[nodiscard]] Attempt of(const Ending& ending) const { return judge(ending, policy, judged_at); }
};

TEST_F(Judge, ACommandis_judgedByItsExitCode) {
  EXPECT_THAT(of({}), is_judged(Verdict::done, ""));
  EXPECT_THAT(of({.step = Step::verify, .exit_code = 2, .log = "a_1.log"}),
              is_judged(Verdict::command_failed, "--verify exited 2; see a_1.log"));
}

TEST_F(Judge, AFaultOfTheMachineOrTheCommandIsNotTheItems) {
  constexpr auto halts = Verdict::local_fault;
  EXPECT_THAT(of({.trouble = "no worktree"}), is_judged(halts, "no worktree"));
  EXPECT_THAT(of({.exit_code = 1, .disk_is_full = true}), is_judged(halts, "disk is full"));
  EXPECT_THAT(of({.exit_code = 137}), is_judged(halts, "lack of memory"));
  EXPECT_THAT(of({.exit_code = 127, .output = "npm: not found\n"}),
              is_judged(halts, "(exit 127):\nnpm: not found"));
  EXPECT_THAT(of({.step = Step::message, .exit_code = 1}), is_judged(halts, "--message"));
  policy.runs_client = true;
  EXPECT_THAT(of({.exit_code = 1, .output = "unknown option"}),
              is_judged(halts, "did not start:\nunknown option"));
}

TEST_F(Judge, AStepThatWeCutOffIsNotTakenForOneKilledForMemory) {
  const auto cut = [&](Cutoff cutoff, std::string_view line = "") {
    return of({.exit_code = 137, .cutoff = cutoff, .stream = having_read(line)});
  };
  EXPECT_EQ(cut(Cutoff::interrupt).verdict, Verdict::interrupted);
  EXPECT_EQ(cut(Cutoff::silence).verdict, Verdict::silent);
  EXPECT_THAT(cut(Cutoff::timeout), is_judged(Verdict::out_of_scope, "--timeout"));
  EXPECT_EQ(cut(Cutoff::lingering, good_result).verdict, Verdict::done);
  EXPECT_EQ(cut(Cutoff::credits, credits_event).resets_at, judged_at + 1h);
  EXPECT_EQ(cut(Cutoff::credits).verdict, Verdict::usage_limit) << "a later event took it back";
}

TEST_F(Judge, TheClientOwesAResult) {
  policy.runs_client = true;
  EXPECT_THAT(of({}), is_judged(Verdict::command_failed, "the client gave no result"));
  EXPECT_EQ(of({.stream = having_read(good_result)}).verdict, Verdict::done);
  EXPECT_EQ(of({.step = Step::verify}).verdict, Verdict::done);
}

TEST_F(Judge, AHooksStopIsAWaitOnlyIfTheGuardBlocks) {
  const auto stream = having_read(R"({"type":"result","terminal_reason":"hook_stopped"})");
  EXPECT_EQ(of({.stream = stream}).verdict, Verdict::command_failed);
  EXPECT_EQ(of({.stream = stream, .guard_blocks = true}).verdict, Verdict::usage_limit);
}

TEST_F(Judge, WorkWithADeniedToolNeedsEditsAndAVerify) {
  const Ending edited{.stream = having_read(denied_result), .changed = {"a"}};
  EXPECT_THAT(of(edited), is_judged(Verdict::command_failed, "Bash(npm test)"));
  policy.has_verify = true;
  EXPECT_EQ(of(edited).verdict, Verdict::done);
  EXPECT_THAT(of({.stream = edited.stream}), is_judged(Verdict::local_fault, "Bash(npm test)"));
}

TEST_F(Judge, WorkThatCanNeverLandIsNotUnchanged) {
  EXPECT_THAT(of({.users_changed = {".env"}, .kept = "a_1.files"}),
              is_judged(Verdict::out_of_scope, "a_1.files"));
  EXPECT_EQ(of({.changed = {"a"}, .users_changed = {".env"}}).verdict, Verdict::done);
}

TEST_F(Judge, FeedbackHasTheOutputInPlaceOfTheLog) {
  const Ending ending{.step = Step::verify, .exit_code = 1, .output = "2 tests fail\n", .log = "l"};
  EXPECT_THAT(feedback_on(ending, of(ending)), HasSubstr("--verify exited 1:\n2 tests fail"));
}

struct Watching : ::testing::Test {
  Policy policy{.silence = 10s, .timeout = 30s};
  Patience patience{policy};
  ClientStream stream;

  /// The first cutoff within so long.
  Cutoff within(Duration length, bool is_held = false) {
    for (; length > 0s; length -= Patience::look_every) {
      const Cutoff cutoff = patience.after(Patience::look_every, stream, is_held);
      if (cutoff != Cutoff::none) return cutoff;
    }
    return Cutoff::none;
  }
};

TEST_F(Watching, SilenceCountsFromTheLastOutput) {
  EXPECT_EQ(within(10s), Cutoff::none);
  patience.hear_output();
  EXPECT_EQ(within(10s), Cutoff::none);
  EXPECT_EQ(within(1s), Cutoff::silence);
}

TEST_F(Watching, OutputDoesNotPutOffTheTimeout) {
  for (int part = 0; part < 3; ++part) {
    EXPECT_EQ(within(10s), Cutoff::none);
    patience.hear_output();
  }
  EXPECT_EQ(within(1s), Cutoff::timeout);
}

TEST_F(Watching, NeitherAHoldNorASuspensionCounts) {
  EXPECT_EQ(within(1h, true), Cutoff::none);
  EXPECT_EQ(patience.after(8h, stream, false), Cutoff::none);
  EXPECT_EQ(within(8s), Cutoff::none);
}

TEST_F(Watching, AClientThatLingersAfterItsResultIsEnded) {
  stream.take_line(good_result);
  EXPECT_EQ(within(2s), Cutoff::none);
  EXPECT_EQ(within(1s), Cutoff::lingering);
}

TEST_F(Watching, PaidCreditsEndAWorkerUnlessTheyAreAllowed) {
  stream.take_line(credits_event);
  EXPECT_EQ(within(Patience::look_every), Cutoff::credits);
  policy.allows_credits = true;
  EXPECT_EQ(within(5s), Cutoff::none);
}

}  // namespace
}  // namespace cctask
