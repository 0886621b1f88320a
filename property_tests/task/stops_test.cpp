// Each way in which a run can stop, and what the next one makes of it.
#include <fcntl.h>

#include <cstdlib>

#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Stops : Batch {
  Stops() { init({"a", "b"}); }

  void expect_the_rest_follows() const {
    EXPECT_TRUE(exits(0, run(append_line)));
    expect_finished();
  }
  void expect_finished() const {
    EXPECT_THAT(subjects(),
                ElementsAre("plan: t (2 items)", "progress: a (ok)", "progress: b (ok)"));
    EXPECT_THAT(changes_in("HEAD~"), ElementsAre("A\ta", "M\ttask_manifest.json"));
    EXPECT_EQ(file("a") + file("b"), "a\nb\n");
    EXPECT_THAT(uncommitted(), IsEmpty());
  }
};

TEST_F(Stops, AFailingHookHaltsBetweenUpdateAndCommitAndTheItemIsNotDoneAgain) {
  put_hook("pre-commit", "echo hook >> ~/calls; echo 'no, says index.lock'; exit 1");
  EXPECT_TRUE(exits(1, run(append_line), "no, says"));
  EXPECT_THAT(items("completed"), ElementsAre("a"));
  put_hook("pre-commit", "");
  expect_the_rest_follows();
  EXPECT_THAT(calls(), ElementsAre("a", "hook", "b"));
}

TEST_F(Stops, AKillDuringACommitLetsGitFinish) {
  put_hook("pre-commit", "touch ~/committing; until [ -e ~/killed ]; do sleep 0.01; done");
  process::Process runner{launch(run_of(append_line))};
  EXPECT_TRUE(appears("committing"));
  runner.kill();
  runner.finish();
  sh("touch ~/killed");
  expect_the_rest_follows();
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
}

TEST_F(Stops, WhatTheUserChangesAfterAKillIsTheirs) {
  sh("echo 1 | tee edited moved removed > ~/old; git add .; git commit -qm start");
  kill_after("echo half > a; echo half > shared");
  sh("echo 2 > edited; echo 2 > new; mv moved renamed; mv ~/old .; rm removed; "
     "sleep 0.02; echo mine >> shared");  // File times move in ticks.

  EXPECT_TRUE(exits(0, run(append_line), "shared has changes of yours"));
  EXPECT_THAT(uncommitted(), ElementsAre(" M edited", " D moved", " D removed", "?? new", "?? old",
                                         "?? renamed", "?? shared"));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\ta"));
  EXPECT_EQ(file("a"), "a\n");
}

TEST_F(Stops, WhatAKillLeftOfOneItemStaysOutOfTheDoneOfAnother) {
  kill_after("echo half > a");
  sh("echo b > b; cctask done b");
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\tb", "M\ttask_manifest.json"));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\ta"));
}

TEST_F(Stops, ADamagedManifestComesBackFromTheLastCommit) {
  sh("echo a > a; cctask done a");
  for (const char* damage :
       {": > $m", "head -c 40 $m > ~/half; mv ~/half $m", "echo {} > $m", "rm $m"}) {
    sh(fmt::format("m=task_manifest.json; {}", damage));
    EXPECT_EQ(status()["completed"], 1) << damage;
    EXPECT_TRUE(
        exits(0, cctask({"init", "--id", "t", "a", "b"}), "recovered from the last commit"));
  }
  sh("echo torn > task_manifest.json");
  expect_the_rest_follows();
  EXPECT_THAT(calls(), ElementsAre("b"));
  EXPECT_THAT(sh("cat .git/cctask/manifest-*"), HasSubstr("torn"));
}

TEST_F(Stops, AManifestThatCannotBeWrittenStaysWhole) {
  Json grown = manifest();
  grown["notes"] = std::string(100'000, 'x');
  process::put_file(folder / "task_manifest.json", grown.dump());
  sh("git commit -qa --amend --no-edit");

  // A limit on file size stands for a full disk, which a test cannot make.
  auto cramped = launch(run_of(append_line));
  cramped.argv.insert(cramped.argv.begin(), {"/bin/sh", "-c", R"(ulimit -f 50; exec "$@")", "sh"});
  EXPECT_TRUE(exits(1, process::run(cramped), "task_manifest.json: File too large"));
  EXPECT_EQ(manifest(), grown);
  expect_the_rest_follows();
}

TEST_F(Stops, ASecondRunnerIsRefused) {
  const process::Process first{launch(run_of(linger))};
  ASSERT_TRUE(appears("lingering"));
  EXPECT_TRUE(exits(1, run(append_line), "another cctask is running"));
  EXPECT_EQ(status()["next"], "a");
  EXPECT_THAT(calls(), ElementsAre("a"));
  first.kill(SIGTERM);
  EXPECT_TRUE(process::eventually([&] { return run(append_line).exit_code == 0; }));
}

TEST_F(Stops, CtrlCLeavesACleanState) {
  auto started = launch(run_of(fmt::format("echo half > a; {}", linger)));
  started.own_group = true;
  process::Process runner{started};
  ASSERT_TRUE(appears("lingering"));
  runner.kill(SIGINT);
  EXPECT_TRUE(exits(130, runner.finish(), "Interrupted"));
  EXPECT_THAT(uncommitted(), IsEmpty());
  EXPECT_EQ(sh("git show " + freezes().at(0) + ":a"), "half");
  EXPECT_EQ(status()["breaker"]["fail_count"], 0);
  expect_the_rest_follows();
}

TEST_F(Stops, CtrlCEndsAnInitThatWaitsForItems) {
  auto started = launch({"init", "--id", "u", "--manifest", "u.json", "--from", "-"});
  started.input_stays_open = true;
  // More than a pipe holds, so that it has been reading when all is sent.
  started.argv.insert(
      started.argv.begin(),
      {"/bin/sh", "-c",
       R"(mkfifo ~/in; { seq 50000; touch ~/sent; cat <&3; } 3<&0 >~/in 2>&- & exec "$@" <~/in)",
       "sh"});
  process::Process reader{started};
  ASSERT_TRUE(appears("sent"));
  reader.kill(SIGINT);
  EXPECT_EQ(reader.finish().signal, SIGINT);
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Stops, AClosedTerminalEndsNothing) {
  ccguard::Descriptor terminal{posix_openpt(O_RDWR | O_NOCTTY)};
  fcntl(terminal.fd(), F_SETFD, FD_CLOEXEC);
  ASSERT_TRUE(grantpt(terminal.fd()) == 0 && unlockpt(terminal.fd()) == 0);
  auto started = in_background(
      run_of(fmt::format("touch ~/working; until [ -e ~/closed ]; do sleep 0.01; done; {}",
                         append_line)),
      ptsname(terminal.fd()));
  started.own_group = true;
  process::Process runner{started};
  ASSERT_TRUE(appears("working"));
  terminal.close();
  runner.kill(SIGHUP);
  sh("touch ~/closed");
  EXPECT_TRUE(exits(0, runner.finish()));
  expect_finished();
}

TEST_F(Stops, ARunNeedsNoStandardStream) {
  auto started = launch(run_of(append_line));
  started.closed_streams = {0, 1, 2};
  EXPECT_TRUE(exits(0, process::run(started)));
  expect_finished();
}

TEST_F(Stops, AnOpenBreakerOutlastsARestartAndThenAllowsOneTrial) {
  const Words options{"--threshold", "1", "--attempts", "2", "--cooldown", "1h"};
  for (const char* start : {"first", "second"}) {
    sh("rm -f ~/said");
    process::Process runner{in_background(run_of("exit 1", options))};
    ASSERT_TRUE(says("the circuit breaker is open; waiting")) << start;
    runner.kill();
    runner.finish();
    EXPECT_THAT(calls(), ElementsAre("a")) << start;
  }
  Json breaker = Json::parse(file("cb_state.json"));
  EXPECT_EQ(breaker["state"], "open");
  EXPECT_EQ(breaker["fail_count"], 1);

  breaker["opened_at"] = "2020-01-01T00:00:00Z";
  process::put_file(folder / "cb_state.json", breaker.dump());
  EXPECT_TRUE(
      exits(0, run(fmt::format("cat cb_state.json > ~/$1.state; {}", append_line), options)));
  EXPECT_THAT(at_home("a.state"), HasSubstr("half_open"));
  EXPECT_THAT(at_home("b.state"), HasSubstr("closed"));
  expect_finished();
}

}  // namespace
}  // namespace cctask::proof
