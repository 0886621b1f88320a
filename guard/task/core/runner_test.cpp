// The runner's answers, one by one. ccsim holds it to its invariants under kills and outages.
#include "guard/task/core/runner.hpp"

#include <gmock/gmock.h>

#include <deque>

namespace cctask {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using Lines = std::vector<std::string>;

Ending printing(std::initializer_list<std::string> lines) {
  Ending ending{.exit_code = 1};
  for (const auto& line : lines) ending.stream.take_line(line);
  return ending;
}

std::string error_result(int status) {
  return fmt::format(R"({{"type":"result","is_error":true,"api_error_status":{}}})", status);
}

Ending limited_until(Instant reset) {
  return printing({fmt::format(R"({{"type":"rate_limit_event","rate_limit_info":)"
                               R"({{"status":"rejected","resetsAt":{}}}}})",
                               reset.time_since_epoch() / 1s),
                   error_result(429)});
}

/// Steps take no time, and end in the order in which they began. Unless a script says otherwise,
/// all goes well. It notes the work, the waits and the commits.
struct Scripted : ::testing::Test, Workshop {
  static constexpr Instant outset = ccguard::from_epoch(1'800'000'000);

  std::map<std::string, std::deque<Ending>> endings;  ///< By "work a" or "verify a".
  std::map<std::string, std::deque<Move>> landings;   ///< By item.
  std::map<std::string, News> news_during;            ///< A step.
  std::set<std::string> finished;
  Instant guard_lifts_at;
  Instant merge_ends_at;
  Breaker saved;
  Policy policy;

  Instant clock = outset;
  std::deque<News> news;
  std::map<DeskId, std::string> items_at;
  Lines did;
  Lines notices;
  Lines feedback;

  RunEnd work_through(const Lines& items) {
    return run_batch(*this, Manifest::create("t", items).value(), saved, policy);
  }

  Instant now() override { return clock; }
  std::string describe(Instant /*moment*/) override { return "then"; }
  Duration jitter(Duration most) override { return most; }

  News await(Instant latest) override {
    if (!news.empty()) return take_first(news);
    if (latest == Instant::max()) throw std::logic_error{"it waits for nothing"};
    if (latest > clock) {
      did.push_back(fmt::format("wait {}", ccguard::in_seconds(latest - clock)));
      clock = latest;
    }
    return NoNews{};
  }

  std::optional<std::string> spent_budget() override { return budget_spent; }
  std::optional<std::string> budget_spent;

  std::optional<Wait> guard_wait() override {
    return clock < guard_lifts_at ? std::optional{Wait{"the guard"}} : std::nullopt;
  }

  void start(DeskId desk, const Order& order) override {
    constexpr std::array names{"setup",  "check", "work",    "thaw",
                               "verify", "hooks", "message", "finalize"};
    const auto step =
        fmt::format("{} {}", names.at(static_cast<std::size_t>(order.step)), order.item);
    if (order.step != Step::setup && order.step != Step::hooks && order.step != Step::message) {
      did.push_back(step);
    }
    if (order.step == Step::work) feedback.push_back(order.text);
    if (const auto other = news_during.extract(step)) news.push_back(other.mapped());
    Ending ending = endings[step].empty() ? Ending{.changed = {"f"}} : take_first(endings[step]);
    ending.step = order.step;
    items_at[desk] = order.item;
    news.emplace_back(StepEnded{desk, std::move(ending)});
  }

  void cancel(DeskId desk) override {
    for (News& each : news) {
      auto* const ended = std::get_if<StepEnded>(&each);
      if (ended != nullptr && ended->desk == desk) ended->ending.cutoff = Cutoff::interrupt;
    }
  }

  Result<Move> rebase(DeskId desk, std::optional<DeskId> onto) override {
    if (!onto) return Move{};
    did.push_back(fmt::format("rebase {} on {}", items_at[desk], items_at[*onto]));
    return Move{Move::Kind::unverified};
  }

  Result<Move> land(const Checkpoint& checkpoint) override {
    const Subject& subject = checkpoint.subject;
    if (clock < merge_ends_at) return Move{Move::Kind::busy};
    if (!landings[subject.item].empty()) return take_first(landings[subject.item]);
    did.push_back(fmt::format("{}: {} ({})", subject.kind, subject.item, subject.status));
    finished.erase(subject.item);
    return Move{};
  }

  Result<std::optional<std::string>> set_aside(DeskId desk, std::string_view /*reason*/,
                                               bool is_finished) override {
    finished.erase(items_at[desk]);
    if (is_finished) finished.insert(items_at[desk]);
    return std::nullopt;
  }

  std::optional<std::string> finished_work(const std::string& item) override {
    return finished.contains(item) ? std::optional{"a-freeze"} : std::nullopt;
  }

  Result<> save(const Breaker& breaker) override {
    saved = breaker;
    return {};
  }
  void record(const AttemptRecord& /*attempt*/) override {}
  void reply(const Result<std::string>& answer) override {
    did.push_back(answer ? *answer : answer.error());
  }
  void show(const Activity& /*activity*/) override {}
  void say(const std::string& /*line*/) override {}
  void notify(const std::string& subject, const std::string& /*body*/) override {
    notices.push_back(subject);
  }

  template <class Value>
  static Value take_first(std::deque<Value>& values) {
    Value first = std::move(values.front());
    values.pop_front();
    return first;
  }
};

TEST_F(Scripted, AnItemsOwnFailureIsRetriedAtOnceWithFeedbackAndCountsOnce) {
  endings["work a"].assign(3, {.exit_code = 1, .output = "no such type"});
  EXPECT_EQ(work_through({"a"}), RunEnd::finished_with_failures);
  EXPECT_EQ(did, (Lines{"work a", "work a", "work a", "progress: a (failed)"}));
  EXPECT_EQ(feedback.front(), "");
  EXPECT_THAT(feedback.back(), HasSubstr("no such type"));
  EXPECT_EQ(saved.fail_count, 1);
  EXPECT_EQ(notices, Lines{"t: finished"});
}

TEST_F(Scripted, AnApiErrorBacksOff) {
  endings["work a"].assign(2, printing({error_result(529)}));
  EXPECT_EQ(work_through({"a"}), RunEnd::finished);
  EXPECT_EQ(did, (Lines{"work a", "wait 1.5", "work a", "wait 3", "work a", "progress: a (ok)"}));
  EXPECT_EQ(saved, Breaker{});
}

TEST_F(Scripted, AnOutageFailsNoItemAndGetsOneTrialACooldown) {
  policy.threshold = 1;
  policy.jobs = 2;
  endings["work a"].assign(2, printing({error_result(529)}));
  endings["work b"].assign(1, printing({error_result(529)}));
  EXPECT_EQ(work_through({"a", "b"}), RunEnd::finished);
  EXPECT_EQ(did, (Lines{"work a", "work b", "wait 600", "work a", "wait 600", "work b",
                        "progress: b (ok)", "work a", "progress: a (ok)"}));
  EXPECT_EQ(notices, (Lines{"t: the circuit breaker opened", "t: finished"}));
}

TEST_F(Scripted, AnOutageWithNoEndHalts) {
  endings["work a"].assign(100, printing({error_result(529)}));
  EXPECT_EQ(work_through({"a"}), RunEnd::halted);
  EXPECT_EQ(saved.fail_count, policy.threshold + policy.trials);
  EXPECT_EQ(notices, (Lines{"t: the circuit breaker opened", "t: halted"}));
}

TEST_F(Scripted, HardItemsBringNoRetryNoWaitAndOneNotice) {
  policy.threshold = 1;
  endings["work a"] = {printing({R"({"type":"result","terminal_reason":"prompt_too_long"})"})};
  endings["work b"] = {{.cutoff = Cutoff::timeout}};
  EXPECT_EQ(work_through({"a", "b"}), RunEnd::finished_with_failures);
  EXPECT_EQ(did, (Lines{"work a", "progress: a (failed)", "work b", "progress: b (failed)"}));
  EXPECT_EQ(notices, Lines{"t: finished"});
}

TEST_F(Scripted, ALimitIsWaitedOutAndALocalFaultHaltsWithTheBreakerUntouched) {
  saved.fail_count = 2;
  endings["work a"] = {limited_until(outset + 1h), limited_until(outset), {.exit_code = 127}};
  EXPECT_EQ(work_through({"a"}), RunEnd::halted);
  EXPECT_EQ(did, (Lines{"work a", "wait 3602", "work a", "wait 60", "work a"}));
  EXPECT_EQ(saved.fail_count, 2);
  EXPECT_EQ(notices, (Lines{"t: waiting", "t: halted"}));
}

TEST_F(Scripted, ALongWaitThatFollowsAnotherGetsItsOwnNotice) {
  policy.threshold = 1;
  endings["work a"] = {printing({error_result(529)}), limited_until(outset + 5h),
                       limited_until(outset + 100h)};
  work_through({"a"});
  EXPECT_EQ(notices,
            (Lines{"t: the circuit breaker opened", "t: waiting", "t: waiting", "t: finished"}));
}

TEST_F(Scripted, AWaitWithNoKnownEndIsLookedAtAgainAndGetsOneNotice) {
  guard_lifts_at = outset + 1h;
  EXPECT_EQ(work_through({"a"}), RunEnd::finished);
  EXPECT_EQ(clock, guard_lifts_at);
  EXPECT_EQ(notices, (Lines{"t: waiting", "t: finished"}));
}

TEST_F(Scripted, ALimitThatKeepsNothingBackIsNoWait) {
  Ending paid = printing({R"({"type":"rate_limit_event","rate_limit_info":)"
                          R"({"isUsingOverage":true,"resetsAt":1800036000}})"});
  paid.exit_code = 0;
  paid.changed = {"f"};
  endings["work a"] = {paid};
  EXPECT_EQ(work_through({"a"}), RunEnd::finished);
  EXPECT_EQ(notices, Lines{"t: finished"});
}

TEST_F(Scripted, ASpentBudgetHaltsTheRunAndWaitsForNothing) {
  budget_spent = "It is spent.";
  guard_lifts_at = clock + 1h;
  EXPECT_EQ(work_through({"a"}), RunEnd::halted);
  EXPECT_EQ(notices, Lines{"t: halted"});
  EXPECT_LT(clock, guard_lifts_at);
}

TEST_F(Scripted, ItemsAreSkippedUnchangedOrLeftByTheLimit) {
  policy.has_check = true;
  policy.limit = 2;
  endings["check b"] = {{.exit_code = 1}};
  endings["work b"] = {Ending{}};
  EXPECT_EQ(work_through({"a", "b", "c"}), RunEnd::finished);
  EXPECT_EQ(did, (Lines{"check a", "progress: a (skipped)", "check b", "work b",
                        "progress: b (unchanged)"}));
  EXPECT_EQ(notices, Lines{"t: stopped"});
}

TEST_F(Scripted, ItemsThatFinishTogetherAreVerifiedOnTopOfEachOther) {
  policy.jobs = 2;
  policy.has_verify = true;
  EXPECT_EQ(work_through({"a", "b"}), RunEnd::finished);
  EXPECT_EQ(did, (Lines{"work a", "work b", "verify a", "verify b", "rebase b on a", "verify b",
                        "progress: a (ok)", "progress: b (ok)"}));
}

TEST_F(Scripted, AConflictCostsNoAttempt) {
  policy.attempts = 1;
  landings["a"].assign(2, {Move::Kind::conflict, {"f"}});
  EXPECT_EQ(work_through({"a"}), RunEnd::finished);
  EXPECT_EQ(did, (Lines{"work a", "work a", "work a", "progress: a (ok)"}));
}

TEST_F(Scripted, WorkThatWaitsForTheUserOutlastsAnInterruptedThaw) {
  landings["a"] = {{Move::Kind::blocked, {"f"}}};
  EXPECT_EQ(work_through({"a"}), RunEnd::finished_with_failures);
  news_during["thaw a"] = Interrupt{};
  EXPECT_EQ(work_through({"a"}), RunEnd::interrupted);
  EXPECT_EQ(work_through({"a"}), RunEnd::finished);
  EXPECT_EQ(did, (Lines{"work a", "thaw a", "thaw a", "progress: a (ok)"}));
}

TEST_F(Scripted, ThawedWorkThatNoLongerPassesCostsNoAttempt) {
  policy.attempts = 1;
  policy.has_verify = true;
  finished = {"a"};
  endings["verify a"] = {{.exit_code = 1}};
  EXPECT_EQ(work_through({"a"}), RunEnd::finished);
  EXPECT_EQ(did, (Lines{"thaw a", "verify a", "work a", "verify a", "progress: a (ok)"}));
}

TEST_F(Scripted, RequestsAreCarriedOutDuringARun) {
  news_during["work a"] = Request{Request::Kind::add, {"b", "c"}};
  news_during["work b"] = Request{Request::Kind::revert, {"a"}};
  news_during["work c"] = Request{Request::Kind::stop};
  EXPECT_EQ(work_through({"a"}), RunEnd::finished);
  EXPECT_EQ(did, (Lines{"work a", "plan: t (2 more queued)", "Queued 2 items; the queue has 3.",
                        "progress: a (ok)", "work b", "revert: a ()",
                        "Queued 1 item; the queue has 3.", "progress: b (ok)", "work c",
                        "The run will end after the items in hand.", "progress: c (ok)"}));
}

TEST_F(Scripted, FinalizeWaitsOutAMergeWithANoticeAndIsRecordedBeforeAndAfter) {
  policy.has_finalize = true;
  merge_ends_at = outset + 20min;
  EXPECT_EQ(work_through({}), RunEnd::finished);
  EXPECT_EQ(Lines(did.end() - 3, did.end()),
            (Lines{"finalize: t (begun)", "finalize ", "finalize: t (done)"}));
  EXPECT_THAT(notices, Contains("t: waiting"));
}

}  // namespace
}  // namespace cctask
