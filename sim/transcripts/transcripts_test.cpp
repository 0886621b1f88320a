#include "sim/transcripts/transcripts.hpp"

#include <gmock/gmock.h>

#include "guard/host/memory_host.hpp"
#include "sim/transcripts/testing.hpp"

namespace ccsim::testing {
namespace {

using namespace ccguard;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Transcripts : ::testing::Test {
  MemoryMachine machine;
  Environment environment;
  MemoryHost host{machine, environment};
  Instant now = machine.clock + 123ms;

  std::vector<std::string> responses;  ///< "PROJECT SESSION TOKENS", and "bg" if it is background.
  std::vector<Instant> times;
  std::vector<WallHit> walls;
  std::vector<std::string> skips;
  std::vector<double> progress;

  Result<> read() {
    const auto note = [&](const PaidResponse& each) {
      responses.push_back(fmt::format("{} {} {}{}", each.project, each.session, sum_of(each.tokens),
                                      each.is_background ? " bg" : ""));
      times.push_back(each.at);
    };
    return read_transcripts(host, "/t",
                            {note, [&](const WallHit& hit) { walls.push_back(hit); },
                             [&](const std::string& sentence) { skips.push_back(sentence); },
                             [&](double share) { progress.push_back(share); }});
  }

  static std::string prompt(std::string_view id, const Json& origin = {}) {
    Json line{{"type", "user"}, {"promptId", id}};
    if (!origin.is_null()) line["turnOrigin"] = origin;
    return to_text(line) + '\n';
  }
};

TEST_F(Transcripts, AResponseOfSeveralLinesCountsOnceWithItsFinalTokens) {
  machine.put("/t/p/s.jsonl", response_line("a", now, 1) + response_line("b", now, 7) +
                                  response_line("a", now + 1s, 50));
  ASSERT_TRUE(read());
  EXPECT_THAT(responses, ElementsAre("p s 50", "p s 7"));
  EXPECT_THAT(times, ElementsAre(now, now));
}

TEST_F(Transcripts, AForksCopiesBelongToTheOriginalWhicheverIsReadFirst) {
  const Json copied{{"sessionId", "fork"}, {"requestSessionId", "s"}, {"entrypoint", "sdk-cli"}};
  machine.put("/t/p/fork.jsonl", prompt("1", "human") + response_line("a", now, 0, copied) +
                                     response_line("b", now, 2, copied));
  machine.put("/t/p/s.jsonl", response_line("a", now, 1) + response_line("b", now, 2));
  ASSERT_TRUE(read());
  EXPECT_THAT(responses, ElementsAre("p s 2", "p s 1"));
  EXPECT_THAT(progress, ElementsAre(0.5, 1));
}

TEST_F(Transcripts, BackgroundIsWhatNoPersonTyped) {
  int count = 0;
  const auto next = [&](const Json& changes = Json::object()) {
    ++count;
    return response_line(std::to_string(count), now, count, changes);
  };
  std::string main;
  for (const auto& [id, origin] : {std::pair{"typed", "human"},
                                   {"report", "task_notification"},
                                   {"tick", "scheduled"},
                                   {"late", "task_notification"}}) {
    main += prompt(id, origin) + next();
  }
  main += prompt("editor", "sdk") + next({{"entrypoint", "claude-vscode"}});
  main += next({{"entrypoint", "sdk-cli"}});
  main += next({{"sessionKind", "bg"}});
  machine.put("/t/p/s.jsonl", main);
  machine.put("/t/p/s/subagents/agent-1.jsonl", prompt("typed") + prompt("tick") + next());
  machine.put("/t/p/s/subagents/agent-2.jsonl", prompt("tick") + next());
  machine.put("/t/p/s/subagents/agent-3.jsonl", prompt("report") + next());
  machine.put("/t/p/s/subagents/workflows/w/agent-4.jsonl", prompt("typed") + next());
  ASSERT_TRUE(read());
  EXPECT_THAT(responses, ElementsAre("p s 1", "p s 2", "p s 3 bg", "p s 4 bg", "p s 5", "p s 6 bg",
                                     "p s 7 bg", "p s 8", "p s 9 bg", "p s 10 bg", "p s 11 bg"));
}

TEST_F(Transcripts, ASessionAndItsAgentsStayInTheProjectWhereItBegan) {
  machine.put("/t/p/s.jsonl", response_line("a", now, 1, {{"cwd", "/shop"}}) +
                                  response_line("b", now, 2, {{"cwd", "/shop/src"}}));
  machine.put("/t/p/s/subagents/agent.jsonl", response_line("c", now, 3, {{"cwd", "/worktree"}}));
  machine.put("/t/p/t.jsonl", response_line("d", now, 4, {{"cwd", "/blog"}}));
  ASSERT_TRUE(read());
  EXPECT_THAT(responses, ElementsAre("/shop s 1", "/shop s 2", "/shop s 3", "/blog t 4"));
}

TEST_F(Transcripts, ABatchsWorkersCountTowardTheirCheckout) {
  machine.put("/t/p/s.jsonl", response_line("a", now, 1, {{"cwd", "/shop.cctask-12"}}));
  machine.put("/t/p/t.jsonl", response_line("b", now, 2, {{"cwd", "/shop.cctask-1/web"}}));
  machine.put("/t/p/u.jsonl", response_line("c", now, 3, {{"cwd", "/my.cctask-notes"}}));
  ASSERT_TRUE(read());
  EXPECT_THAT(responses, ElementsAre("/shop s 1", "/shop/web t 2", "/my.cctask-notes u 3"));
}

TEST_F(Transcripts, TheWallIsToldOnceAPeriod) {
  const Json refusal{
      {"quotaLimits",
       {{"status", "rejected"}, {"resetsAt", 1'800'000'600}, {"rateLimitType", "seven_day"}}}};
  machine.put("/t/p/s.jsonl",
              response_line("a", now, 0, refusal) + response_line("b", now + 1min, 0, refusal));
  ASSERT_TRUE(read());
  EXPECT_THAT(responses, IsEmpty());
  EXPECT_THAT(walls,
              ElementsAre(::testing::FieldsAre(now, Window::seven_day, from_epoch(1'800'000'600))));
}

TEST_F(Transcripts, DamagedLinesAreCountedAndNotQuoted) {
  const std::string cut = R"({"message":{"content":"secret","usage":{"output_tokens":1)";
  machine.put("/t/p/s.jsonl",
              response_line("a", now, 1) + cut + '\n' + response_line("b", now, -1) +
                  response_line("c", now, 1'000'000'000'000) +
                  response_line("d", now, 1, {{"timestamp", "2027-02-30T10:00:00.000Z"}}) +
                  response_line("e", now, 1, {{"timestamp", "2027-02-03T25:00:00.000Z"}}) +
                  std::string(9, '\0') + response_line("f", now, 2) + cut);
  machine.put("/t/p/wide.jsonl", "\xFF\xFE{");
  ASSERT_TRUE(read());
  EXPECT_THAT(responses, ElementsAre("p s 1", "p s 2"));
  EXPECT_THAT(skips, ElementsAre(HasSubstr("wide.jsonl is in UTF-16"),
                                 "5 damaged lines are left out. The first: /t/p/s.jsonl:2."));
}

TEST_F(Transcripts, NeitherTheSpellingNorTheContentOfALineMatters) {
  const Json quoted{{"usage", {{"output_tokens", 9}}}, {"text", std::string(300'000, 'x')}};
  machine.put(
      "/t/p/s.jsonl",
      response_line("a", now, 1, {{"message", {{"content", quoted}}}}) +
          to_text({{"type", "user"}, {"toolUseResult", quoted}}) + "\r\n\r\n" +
          R"({ "timestamp" : "2027-01-15T09:00:00.123+01:00", "message" : { "text" : "\ud83d",)"
          R"( "usage" : { "input_tokens" : 2.0, "output_tokens" : null } } })");
  ASSERT_TRUE(read());
  EXPECT_THAT(responses, ElementsAre("p s 1", "p s 2"));
  EXPECT_THAT(times, ElementsAre(now, now));
  EXPECT_THAT(skips, IsEmpty());
}

TEST_F(Transcripts, RecordsWithNoLineBreakBetweenThemAreNotLostInSilence) {
  std::string text = response_line("a", now, 1) + response_line("b", now, 2);
  std::ranges::replace(text, '\n', '\r');
  machine.put("/t/p/s.jsonl", text);
  ASSERT_TRUE(read());
  EXPECT_THAT(skips, ElementsAre("One damaged line is left out: /t/p/s.jsonl:1."));
}

TEST_F(Transcripts, NoneIsAnErrorThatNamesTheFolder) {
  EXPECT_THAT(read().error(), HasSubstr("no transcripts in /t"));
}

}  // namespace
}  // namespace ccsim::testing
