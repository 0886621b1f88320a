// The real ccsim program, as a user or a CI job runs it, outside the checkout.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "guard/process/process.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::process {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

struct Ccsim : ::testing::Test {
  ScratchDirectory home;

  Outcome shell(const std::string& command) const {
    const auto programs = std::filesystem::path{CCSIM_PATH}.parent_path().string();
    return run({.argv = {"/bin/sh", "-c", command},
                .environment = {{"HOME", home.path()},
                                {"PATH", programs + ":/usr/local/bin:/usr/bin:/bin"}},
                .directory = home.path()});
  }
};

TEST_F(Ccsim, EveryCommandHasHelpWithAnExample) {
  for (const std::string name :
       {"", "check", "merge", "run", "explain", "replay", "record", "whatif", "record"}) {
    const Outcome help = shell("ccsim " + name + " --help");
    EXPECT_EQ(help.exit_code, 0);
    EXPECT_THAT(help.out, HasSubstr("Example:")) << name;
  }
}

TEST_F(Ccsim, WrongUseExits2AndNamesTheCause) {
  put_file(home.path() / "typo.json", R"({"sessions": [{"turn": []}]})");
  for (const auto& [arguments, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"check --seeds -1", "-1"},
           {"check --design perfect", "perfect"},
           {"check --shard 3/2", "3/2"},
           {"check --baseline none.json", "none.json"},
           {"check --config none.json", "none.json"},
           {"check --config typo.json", R"(typo.json: "sessions" is not a setting)"},
           {"check .", "typo.json: sessions[0].turn: no such field"},
           {"merge typo.json", "typo.json"},
           {"run", "--seed"},
           {"run missing.json", "missing.json"},
           {"run /dev/zero", "over 1 MiB"},
           {"replay --5h lots x", "lots"}}) {
    const Outcome outcome = shell("ccsim " + arguments);
    EXPECT_EQ(outcome.exit_code, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Ccsim, AViolationsReproFailsAgainAndPassesWithTheRealGuard) {
  const Outcome found = shell("ccsim check --level rules --seeds 20 --design stop-agents --json");
  EXPECT_EQ(found.exit_code, 1);
  const json violation = json::parse(found.out)["violations"].at(0);
  std::string repro = violation["repro"];
  const Outcome again = shell(repro);
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_THAT(again.out, HasSubstr("VIOLATION of " + violation["invariant"].get<std::string>()));

  const std::string design = " --design stop-agents";
  EXPECT_EQ(shell(repro.erase(repro.find(design), design.size())).exit_code, 0);
}

TEST_F(Ccsim, AUsersScenarioFailsOnItsExpectationAndInJunit) {
  put_file(home.path() / "mine/it's.json",
           R"({"about": "it's $HOME", "sessions": [{"turns": [{}]}], "expect": {"requests": 2}})");
  const Outcome outcome = shell("ccsim check mine --seeds 0 --junit out.xml --json");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(file_bytes(home.path() / "out.xml"), HasSubstr("requests: expected 2, got 1"));
  EXPECT_THAT(shell(json::parse(outcome.out)["violations"].at(0)["repro"]).out,
              HasSubstr("expected 2, got 1"));
}

TEST_F(Ccsim, ShardsUnderGnuParallelMergeToTheResultOfOneRun) {
  const std::string check = "ccsim check --level rules --seeds 90 --json";
  const Outcome whole = shell(check + " --save-baseline baseline.json");
  ASSERT_EQ(json::parse(whole.out)["seeds"], 90);
  const Outcome merged =
      shell("parallel '" + check + " --shard {}/4 > part{}.json' ::: 1 2 3 4 && " +
            "ccsim merge part*.json --baseline baseline.json --json");
  EXPECT_EQ(merged.exit_code, 0) << merged.err;
  EXPECT_EQ(merged.out, whole.out);
  EXPECT_THAT(shell("ccsim merge part*.json --junit /dev/stderr").err,
              ::testing::AllOf(HasSubstr(R"(name="seed sweep" time=")"),
                               ::testing::Not(HasSubstr(R"(time="0.000000")"))));

  json stricter = json::parse(file_bytes(home.path() / "baseline.json"));
  stricter["past_threshold"] = 0;
  put_file(home.path() / "baseline.json", stricter.dump());
  EXPECT_EQ(shell("ccsim merge part*.json --baseline baseline.json").exit_code, 1);
}

TEST_F(Ccsim, ABaselineHoldsEachScenarioFileToItsOwnFigures) {
  const auto put = [&](const char* name, int tools) {
    put_file(
        home.path() / "mine" / name,
        R"({"account": {"five_hour": {"used": 90}}, "sessions": [{"turns": [{"bypass": true, "steps": [{"times": )" +
            std::to_string(tools) + "}]}]}]}");
  };
  put("a.json", 2);
  ASSERT_EQ(shell("ccsim check mine --seeds 0 --save-baseline base").exit_code, 0);
  EXPECT_EQ(shell("ccsim check ./mine/ --seeds 0 --baseline base").exit_code, 0);
  put("a.json", 3);
  put("b.json", 1);
  const Outcome worse = shell("ccsim check mine --seeds 0 --baseline base --junit out.xml");
  EXPECT_EQ(worse.exit_code, 1);
  EXPECT_THAT(worse.out, HasSubstr("mine/b.json: not in the baseline"));
  EXPECT_THAT(
      file_bytes(home.path() / "out.xml"),
      HasSubstr(R"(message="mine/a.json: past_threshold: 4, worse than the baseline's 3")"));
}

TEST_F(Ccsim, AConfigIsHeldToWhatATeamsScenariosAndRecordingsExpect) {
  put_file(home.path() / "mine/a.json", R"({"account": {"five_hour": {"used": 70}},
      "sessions": [{"turns": [{"steps": [{"times": 9}]}]}], "expect": {"turns": ["answered"]}})");
  ASSERT_EQ(shell("ccsim record " FIXTURES_DIR "/logs/real-client.jsonl --5h 85 -o mine/b.json")
                .exit_code,
            0);
  put_file(home.path() / "loose.json", R"({"five_hour": 85})");
  put_file(home.path() / "tight.json", R"({"five_hour": 12})");
  const std::string check = "ccsim check --level rules --seeds 20 --json --config ";
  EXPECT_EQ(shell(check + "loose.json mine").exit_code, 0);
  const json found = json::parse(shell(check + "tight.json mine").out)["violations"];
  ASSERT_EQ(found.size(), 2);
  for (const json& each : found) EXPECT_EQ(shell(each["repro"]).exit_code, 1) << each;

  const Outcome built_in = shell(check + "tight.json");
  EXPECT_EQ(built_in.exit_code, 0) << "what they expect is for other settings";
  EXPECT_NE(json::parse(built_in.out)["requests"],
            json::parse(shell(check + "loose.json").out)["requests"]);
}

TEST_F(Ccsim, ATimelineTellsOfAgentsResumesResetsAndExcuses) {
  const auto timeline = [&](const std::string& name) {
    return shell("ccsim run " FIXTURES_DIR "/scenarios/" + name + ".json").out;
  };
  const auto resumed = timeline("resume-after-failure");
  for (const char* line : {"starts, for a workflow", "ends with its result", "fails for good",
                           "the workflow resumes", "reuses the result of agent 1"}) {
    EXPECT_THAT(resumed, HasSubstr(line));
  }
  const auto held = timeline("client-background-agents");
  for (const char* line : {"(past the threshold: in_flight)", "the 5-hour window resets",
                           "3 points of the 5-hour window"}) {
    EXPECT_THAT(held, HasSubstr(line));
  }
}

TEST_F(Ccsim, TheKnownCasesOfAProbeMayHaveAnyLineEnds) {
  put_file(home.path() / "known", "# To mend:\rmain-loop\rtyped-prompt\r\n");
  EXPECT_THAT(shell("ccsim probe --sensor true --gate true --runs 0 --known known --only "
                    "main-loop,typed-prompt")
                  .out,
              HasSubstr("2 known to fail"));
}

TEST_F(Ccsim, AScenarioFileOverTheLimitIsRefused) {
  put_file(home.path() / "big.json", "{}" + std::string(1 << 20, ' '));
  const Outcome outcome = shell("ccsim check big.json");
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("1 MiB"));
}

#ifndef __SANITIZE_ADDRESS__  // It cannot start under a limit of address space.
TEST_F(Ccsim, MoreJobsThanFitInMemoryAreAnError) {
  const Outcome outcome = shell("ulimit -v 200000; ccsim check --seeds 9000 --jobs 1024");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("--jobs"));
}
#endif

TEST_F(Ccsim, ARecordedLogPassesItsCheckUntilAStopDiffers) {
  const std::string log = FIXTURES_DIR "/logs/real-client.jsonl";
  EXPECT_TRUE(shell("ccsim record - --5h 50 --7d 20 < " + log).out ==
              file_bytes(FIXTURES_DIR "/recordings/real-client.json"))
      << "record the fixture again";
  ASSERT_EQ(shell("mkdir mine && ccsim record " + log + " --5h 50 -o mine/a.json").exit_code, 0);
  EXPECT_EQ(shell("ccsim check mine --seeds 0").exit_code, 0);

  json recording = json::parse(file_bytes(home.path() / "mine/a.json"));
  recording["stops"][0]["used"] = 77;
  put_file(home.path() / "mine/a.json", recording.dump());
  EXPECT_EQ(shell("ccsim check mine --seeds 0 --junit out.xml").exit_code, 1);
  EXPECT_THAT(file_bytes(home.path() / "out.xml"), HasSubstr("mine/a.json: expectation: stop 1:"));
  EXPECT_EQ(shell("cp " + log + " log && ccsim record log -o ./log").exit_code, 2);
}

TEST_F(Ccsim, ALogWithNoLimitsIsAFailureAndNotOneWithNoStops) {
  put_file(home.path() / "logs/api-key.jsonl", R"({"ts": 1800000000, "session_id": "A"})");
  for (const char* command : {"ccsim replay logs --json", "ccsim record logs"}) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, HasSubstr("no record shows the usage"));
  }
}

TEST_F(Ccsim, LocalTimesFollowTheZoneThroughARepeatedHour) {
  put_file(home.path() / "log.csv",
           "time,5h %,5h reset,7d %,7d reset\n"
           "2026-11-01 01:50,91,2026-11-01 04:00,10,2026-11-03 00:00\n"
           "2026-11-01 01:10,92,2026-11-01 04:00,95,2026-11-03 00:00\n");
  const json replay = json::parse(shell("TZ=America/New_York ccsim replay log.csv --json").out);
  EXPECT_EQ(replay["stops"].at(0)["at"], 1793512200);     // 05:50 UTC
  EXPECT_EQ(replay["stops"].at(1)["at"], 1793513400);     // 06:10 UTC
  EXPECT_EQ(replay["stops"].at(0)["until"], 1793523600);  // 09:00 UTC
  EXPECT_THAT(replay["assumptions"].dump(), HasSubstr("an hour that the clock repeats"));
}

TEST_F(Ccsim, WhatIfSaysWhatItAssumedOfALogWithNoTimes) {
  const std::string bare =
      R"(sed 's/^{"ts":[0-9]*,"payload"://; s/}$//' )" FIXTURES_DIR "/logs/simulated.jsonl";
  EXPECT_THAT(shell(bare + " | ccsim whatif - --5h 80").out, HasSubstr("Note: Missing times"));
  EXPECT_EQ(json::parse(shell(bare + " | ccsim whatif - --json").out)["assumptions"].size(), 1);
}

TEST_F(Ccsim, NoOutputOptionOverwritesAFileThatIsNotItsOwnKind) {
  shell("cp " FIXTURES_DIR "/logs/real-client.jsonl log; cp log other");
  for (const std::string command :
       {"replay log --html ", "whatif log --html ", "record log -o ",
        "check --seeds 0 " FIXTURES_DIR "/recordings --junit ",
        "check --seeds 0 " FIXTURES_DIR "/recordings --save-baseline "}) {
    const Outcome refused = shell("ccsim " + command + "other");
    EXPECT_EQ(refused.exit_code, 1) << command;
    EXPECT_THAT(refused.err, HasSubstr("other exists"));
    EXPECT_EQ(
        shell("rm -f own; for turn in 1 2; do ccsim " + command + "own || exit; done").exit_code, 0)
        << command;
  }
  EXPECT_EQ(shell("ccsim replay log --html own").exit_code, 1);
  EXPECT_EQ(shell("ccsim replay log --html log").exit_code, 1);
  EXPECT_EQ(shell("cmp log other && cmp log " FIXTURES_DIR "/logs/real-client.jsonl").exit_code, 0);
}

TEST_F(Ccsim, WhatIfTakesAReserveForEachWindowAndSweepsTheRelease) {
  const std::string whatif = "ccsim whatif " FIXTURES_DIR "/logs/simulated-month.jsonl --weeks 20 ";
  const json report = json::parse(
      shell(whatif + "--reserve-5h 40 --reserve-7d 5 --5h 50,70 --release 1h --json").out);
  EXPECT_EQ(report["recommended"]["five_hour"], 50);
  EXPECT_GT(report["recommended"]["seven_day"], 60);
  EXPECT_EQ(report["rows"].at(1)["release"], 3600);
  EXPECT_LT(report["rows"].at(1)["blocked_hours"], report["rows"].at(0)["blocked_hours"]);
  EXPECT_EQ(shell(whatif + "--reserve nan").exit_code, 2);
}

TEST_F(Ccsim, WhatIfSweepsTimersAndTheBreaker) {
  const auto rows = [&](const std::string& flags) {
    return json::parse(shell("ccsim whatif --seeds 2 --json " + flags).out)["rows"];
  };
  EXPECT_EQ(rows("--stall-ms 60000:180000:60000 --idle-ms 300000").at(2)["stall_ms"], 180000);
  EXPECT_EQ(rows("--threshold 4 --cooldown 1m,90 --items 5").at(1)["cooldown"], 90);
  EXPECT_EQ(shell("ccsim whatif --stall-ms 5m").exit_code, 2);
  EXPECT_EQ(shell("ccsim whatif --stall-ms 5000 --5h 80").exit_code, 2);
}

TEST_F(Ccsim, ASimulatedLogIsTheFixtureAndReplays) {
  const Outcome log = shell("ccsim run " FIXTURES_DIR
                            "/scenarios/two-working-days.json --level rules --status-log");
  EXPECT_TRUE(log.out == file_bytes(FIXTURES_DIR "/logs/simulated.jsonl"))
      << "write the fixture again";
  const json replay =
      json::parse(shell("ccsim replay " FIXTURES_DIR "/logs/simulated.jsonl --5h 80 --json").out);
  EXPECT_EQ(replay["sessions"], 2);
  EXPECT_EQ(replay["stops"].size(), 2);
  EXPECT_EQ(shell("ccsim replay").exit_code, 1) << "this user's sensor has logged nothing";
}

}  // namespace
}  // namespace ccguard::process
