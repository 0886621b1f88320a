// `ccsim probe` on the real ccguard, which is how ccguard gets the cases of fixtures/probe, and on
// shell guards with one known flaw each.
#include <set>

#include "property_tests/binary/verdicts.hpp"

namespace ccguard::binary {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Probe : public testing::Test {
 protected:
  [[nodiscard]] process::Launch launch(const std::string& gate, const Arguments& more) const {
    Arguments argv{CCSIM_PATH, "probe", "--sensor", sensor, "--gate", gate};
    argv.insert(argv.end(), more.begin(), more.end());
    return {.argv = argv,
            .environment = {{"PATH", "/usr/bin:/bin"},
                            {"HOME", login.home()},
                            {"TMPDIR", temporary.path()},
                            {"PRIVATE", "1"}},
            .directory = login.home()};
  }

  /// The kinds of finding in one of the built-in cases.
  [[nodiscard]] std::set<std::string> flaws(const std::string& gate, std::string_view name,
                                            Arguments more = {}) const {
    more.insert(more.end(), {"--json", "--runs", "0", "--timeout", timeout, case_file(name)});
    const auto outcome = process::run(launch(gate, more));
    std::set<std::string> kinds;
    const auto report = json::parse(outcome.out);
    for (const auto& finding : report["findings"]) kinds.emplace(finding["kind"]);
    EXPECT_EQ(outcome.exit_code, kinds.empty() ? 0 : 1);
    return kinds;
  }

  static std::string case_file(std::string_view name) {
    return fmt::format("{}/probe/{}.json", FIXTURES_DIR, name);
  }

  Login login;
  process::ScratchDirectory temporary;
  std::string sensor = "true";
  std::string timeout = "40";  ///< So that a busy machine makes no reply look like a hold.
};

const std::string stop_turn = R"(echo '{"continue": false}')";

TEST_F(Probe, FindsNothingInCcguardAndLeavesNothingBehind) {
  create_symlink(login.ccguard({}).argv.front(), login.home() / "ccguard");
  sensor = "./ccguard sensor";
  const auto outcome = process::run(launch("./ccguard gate", {"--json", "--runs", "20"}));
  const auto report = json::parse(outcome.out);
  EXPECT_EQ(report["findings"], json::array());
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(report["cases"].size(),
            std::distance(std::filesystem::directory_iterator{FIXTURES_DIR "/probe"}, {}));
  for (const char* path : {"sensor", "gate"}) {
    EXPECT_GT(report["latency"][path]["p50_ms"], 0);
    EXPECT_GE(report["latency"][path]["p99_ms"], report["latency"][path]["p50_ms"]);
  }
  EXPECT_TRUE(is_empty(temporary.path()));
  EXPECT_FALSE(exists(login.folder()));
}

TEST_F(Probe, FindsAGuardThatAlwaysPassesOrAlwaysBlocks) {
  EXPECT_THAT(flaws("true", "under-threshold"), IsEmpty());
  EXPECT_THAT(flaws("true", "typed-prompt"), ElementsAre("wrong_verdict"));
  EXPECT_THAT(flaws("exit 2", "typed-prompt"), IsEmpty());
  EXPECT_THAT(flaws("exit 2", "no-reading"), ElementsAre("wrong_verdict"));
}

TEST_F(Probe, FindsAWrongThresholdAndReadingsThatNeverGoStale) {
  const auto program = login.ccguard({}).argv.front();
  sensor = program + " sensor";
  const auto gate = program + " gate";
  EXPECT_THAT(flaws(gate, "exact-threshold", {"--env", "CC_GUARD_5H=94"}),
              ElementsAre("wrong_verdict"));
  EXPECT_THAT(flaws(gate, "stale-reading", {"--max-age", "1"}), ElementsAre("wrong_verdict"));
  EXPECT_THAT(flaws(gate, "stale-reading", {"--max-age", "1", "--env", "CC_GUARD_MAX_AGE=1"}),
              IsEmpty());
}

TEST_F(Probe, FindsAHoldThatNeverEnds) {
  timeout = "0.2";
  EXPECT_THAT(flaws("sleep 600", "hold-ends"), ElementsAre("hangs"));
}

TEST_F(Probe, CanBeAdoptedWithFailuresOutstanding) {
  const Arguments chosen{"--runs",  "0",    "--only", "typed-prompt,under-threshold",
                         "--known", "known"};
  const auto with_known = [&](std::string_view names) {
    process::put_file(login.home() / "known", names);
    return process::run(launch("true", chosen));
  };
  const auto unknown = with_known("");
  EXPECT_EQ(unknown.exit_code, 1);
  EXPECT_THAT(unknown.out, testing::AllOf(HasSubstr("findings in 1 of 2 cases"),
                                          HasSubstr(R"("UserPromptSubmit")"),
                                          HasSubstr(R"(right: exit 0, with {"decision":"block")")));
  const auto known = with_known("\xEF\xBB\xBFtyped-prompt  # soon\r\n\r\nunder-threshold\r\n");
  EXPECT_EQ(known.exit_code, 0);
  EXPECT_THAT(known.out, testing::AllOf(HasSubstr("1 known to fail"), HasSubstr("1 mended")));
  const auto mistyped = with_known("typed_prompt");
  EXPECT_EQ(mistyped.exit_code, 2);
  EXPECT_THAT(mistyped.err, HasSubstr("typed_prompt"));
}

TEST_F(Probe, ExportsItsCasesButOverwritesNoEdit) {
  const auto exported = login.home() / "cases/typed-prompt.json";
  ASSERT_EQ(process::run(launch("true", {"--export", "cases"})).exit_code, 0);
  EXPECT_EQ(process::file_bytes(exported), process::file_bytes(case_file("typed-prompt")));
  process::put_file(exported, "mine");
  EXPECT_EQ(process::run(launch("true", {"--export", "cases"})).exit_code, 1);
  EXPECT_EQ(process::file_bytes(exported), "mine");
}

TEST_F(Probe, FindsAChattyGuard) {
  EXPECT_THAT(flaws("echo fine", "under-threshold"), ElementsAre("bytes_on_pass"));
  EXPECT_THAT(flaws("echo fine >&2", "under-threshold"), ElementsAre("bytes_on_pass"));
}

TEST_F(Probe, FindsRepliesThatDoNotStopTheClient) {
  const std::string deny = R"(echo '{"hookSpecificOutput":)"
                           R"({"hookEventName": "PreToolUse", "permissionDecision": "deny"}}')";
  EXPECT_THAT(flaws(deny, "main-loop"), ElementsAre("does_not_stop"));
  EXPECT_THAT(flaws("exit 2", "main-loop", {"--events", "UserPromptSubmit,PreToolUse"}),
              ElementsAre("does_not_stop"));
  EXPECT_THAT(flaws("exit 2", "main-loop"), IsEmpty()) << "PostToolBatch ends the turn";
  EXPECT_THAT(flaws(R"(echo '{"decision": "deny"}')", "typed-prompt"),
              ElementsAre("does_not_stop"));
  EXPECT_THAT(flaws("exit 2", "stop"), ElementsAre("does_not_stop"));
}

TEST_F(Probe, FindsRepliesThatLoseWork) {
  for (const char* name : {"subagent", "headless", "auto-continue"}) {
    EXPECT_THAT(flaws(stop_turn, name), ElementsAre("loses_work")) << name;
  }
  EXPECT_THAT(flaws("exit 2", "agent-report"), ElementsAre("loses_work"));
  EXPECT_THAT(flaws(stop_turn, "agent-report"), IsEmpty());
  EXPECT_THAT(flaws("kill $CLAUDE_PID; " + stop_turn, "headless"), IsEmpty());
}

TEST_F(Probe, FindsThatTheLastWriterWins) {
  sensor = R"(sed 's/.*"five_hour":{"used_percentage":\([0-9]*\).*/\1/' >"$HOME/used")";
  const std::string gate = R"sh([ "$(cat "$HOME/used")" -lt "$LIMIT" ] || exit 2)sh";
  EXPECT_THAT(flaws(gate, "overage", {"--env", "LIMIT=90"}), IsEmpty());
  EXPECT_THAT(flaws(gate, "idle-terminal", {"--env", "LIMIT=90"}), ElementsAre("wrong_verdict"));
}

TEST_F(Probe, FindsAGuardThatHangsOrFloods) {
  timeout = "0.1";
  EXPECT_THAT(flaws("sleep 600", "no-reading"), ElementsAre("hangs"));
  EXPECT_THAT(flaws("yes", "no-reading"), ElementsAre("hangs"));
  sensor = "cat";
  EXPECT_THAT(flaws("true", "open-stdin"), ElementsAre("hangs"));
}

TEST_F(Probe, FindsAMissingProgram) {
  EXPECT_THAT(flaws("./missing", "typed-prompt"), ElementsAre("fails"));
  sensor = "./missing";
  EXPECT_THAT(flaws("exit 2", "typed-prompt"), ElementsAre("fails"));
}

TEST_F(Probe, SetsUpEachHomeAndPassesOnNoOtherVariable) {
  EXPECT_THAT(flaws(R"([ -e ~/.claude/ready ] && [ -z "$PRIVATE" ])", "no-reading",
                    {"--setup", "touch ~/.claude/ready"}),
              IsEmpty());
  EXPECT_EQ(process::run(launch("true", {"--setup", "echo no >&2; false"})).err,
            "ccsim: --setup failed: no\n");
}

TEST_F(Probe, KeepsAGuardsOutputTextInTheTerminalAndInXml) {
  const auto outcome =
      process::run(launch(R"(printf '\033[2J<a>\377\302\233\357\277\277')",
                          {"--runs", "0", "--junit", "report.xml", case_file("no-reading")}));
  EXPECT_THAT(outcome.out, HasSubstr("\\u001b[2J<a>\uFFFD?"));
  EXPECT_THAT(process::file_bytes(login.home() / "report.xml"),
              testing::AllOf(HasSubstr("\\u001b[2J&#60;a&#62;\uFFFD??"),
                             HasSubstr(R"(tests="1" failures="1")")));
}

TEST_F(Probe, CleansUpWhenItIsInterrupted) {
  Process probe{launch(": >started; sleep 600", {"--timeout", "10m"})};
  ASSERT_TRUE(process::eventually([&] { return exists(login.home() / "started"); }));
  probe.kill(SIGINT);
  EXPECT_EQ(probe.finish().err, "ccsim: interrupted\n");
  EXPECT_TRUE(is_empty(temporary.path()));
}

TEST_F(Probe, RefusesWrongUse) {
  for (const Arguments& more : {Arguments{"--env", "LIMIT"},
                                {"--timeout", "0"},
                                {"--events", "Tool"},
                                {FIXTURES_DIR "/scenarios/long-hold.json"}}) {
    EXPECT_EQ(process::run(launch("true", more)).exit_code, 2) << more.front();
  }
}

}  // namespace
}  // namespace ccguard::binary
