// The runner's answers, one by one. ccsim holds it to its invariants under kills and outages.
#include "guard/task/core/runner.hpp"

#include <gmock/gmock.h>

#include <deque>

namespace cctask {
namespace {

using enum Verdict;
using Lines = std::vector<std::string>;

/// Gives scripted verdicts, then successes, and notes what the runner does.
struct Scripted : ::testing::Test, Workshop {
  std::deque<Attempt> script;
  Instant clock;
  Lines did;
  Lines notices;
  Breaker saved;
  Policy policy;

  RunEnd work_through(const std::vector<std::string>& items) {
    return run_batch(*this, Manifest::create("t", items).value(), saved, policy);
  }

  Instant now() override { return clock; }
  Duration jitter(Duration most) override { return most; }
  bool await_guard() override { return true; }
  bool wait_until(Instant then, std::string_view /*why*/) override {
    did.push_back(fmt::format("wait {}", ccguard::in_seconds(then - std::exchange(clock, then))));
    return true;
  }
  Result<Attempt> run(Role /*role*/, const std::string& item) override {
    did.push_back("run " + item);
    if (script.empty()) return Attempt{};
    Attempt next = script.front();
    script.pop_front();
    return next;
  }
  Result<> checkpoint(const Manifest& /*manifest*/, const std::string& subject) override {
    did.push_back(subject);
    return {};
  }
  Result<std::optional<std::string>> freeze(const std::string& /*item*/,
                                            std::string_view /*reason*/) override {
    return std::nullopt;
  }
  Result<> save(const Breaker& breaker) override {
    saved = breaker;
    return {};
  }
  void show_progress(const Manifest& /*manifest*/, const std::string& /*item*/) override {}
  void say(const std::string& /*line*/) override {}
  void notify(const std::string& subject, const std::string& /*body*/) override {
    notices.push_back(subject);
  }
};

TEST_F(Scripted, AFailingCommandBacksOffThenFailsItsItemAndOpensTheBreaker) {
  script.assign(3, {command_failed});
  EXPECT_EQ(work_through({"a", "b"}), RunEnd::finished_with_failures);
  EXPECT_EQ(did, (Lines{"run a", "wait 1.5", "run a", "wait 3", "run a", "progress: a (failed)",
                        "wait 600.5", "run b", "progress: b (ok)"}));
  EXPECT_EQ(notices, (Lines{"t: the circuit breaker opened", "t: finished"}));
  EXPECT_EQ(saved, Breaker{});
}

TEST_F(Scripted, AnOutageFailsNoItemAndGetsOneTrialACooldown) {
  policy.threshold = 1;
  script.assign(2, {api_error});
  EXPECT_EQ(work_through({"a", "b"}), RunEnd::finished);
  EXPECT_EQ(did, (Lines{"run a", "wait 600", "run b", "wait 600", "run a", "progress: a (ok)",
                        "run b", "progress: b (ok)"}));
}

TEST_F(Scripted, AnOutageWithNoEndHalts) {
  script.assign(100, {api_error});
  EXPECT_EQ(work_through({"a"}), RunEnd::halted);
  EXPECT_EQ(saved.fail_count, policy.threshold + policy.trials);
}

TEST_F(Scripted, AnItemThatIsTooLargeOrOutOfScopeIsNotTriedAgain) {
  script = {{too_large}, {out_of_scope}};
  work_through({"a", "b"});
  EXPECT_EQ(did, (Lines{"run a", "progress: a (failed)", "run b", "progress: b (failed)"}));
}

TEST_F(Scripted, AUsageLimitIsWaitedOutAndALocalFaultHaltsWithTheBreakerUntouched) {
  saved.fail_count = 2;
  script = {{usage_limit, "", clock + 1h}, {usage_limit}, {local_fault}};
  EXPECT_EQ(work_through({"a"}), RunEnd::halted);
  EXPECT_EQ(did, (Lines{"run a", "wait 3602", "run a", "wait 60", "run a"}));
  EXPECT_EQ(saved.fail_count, 2);
  EXPECT_EQ(notices, Lines{"t: halted"});
}

}  // namespace
}  // namespace cctask
