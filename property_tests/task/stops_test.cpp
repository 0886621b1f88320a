// Each way in which a run can stop, and what the next one makes of it.
#include <fcntl.h>

#include <cstdlib>

#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Stops : Pair {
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

TEST_F(Stops, AKillInAHookLandsTheItemOnce) {
  for (const char* hook : {"pre-commit", "post-commit"}) {
    put_hook(hook, fmt::format("! first_time once-{0} || pause_at {0}", hook));
    auto runner = start(append_line);
    ASSERT_TRUE(runner.reaches(hook));
    runner.kill();
    runner.exits_within(process::patience);
    runner.resume(hook);
  }
  expect_the_rest_follows();
}

TEST_F(Stops, WhatIChangeAfterAKillIsMine) {
  kill_after("echo half | tee a shared");
  make_own_changes();
  sh("echo mine-4 > shared");
  const auto own = own_changes();
  EXPECT_TRUE(exits(0, run(append_line)));
  EXPECT_EQ(own_changes(), own);
  EXPECT_FALSE(history_holds("mine-"));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\ta", "A\tshared"));
  EXPECT_EQ(file("a"), "a\n");
  EXPECT_THAT(worktrees(), IsEmpty());
}

TEST_F(Stops, WhatAKillLeftOfOneItemStaysOutOfTheDoneOfAnother) {
  kill_after("echo half > a");
  sh("echo b > b; cctask done b");
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\tb", "M\ttask_manifest.json"));
  EXPECT_TRUE(exits(0, run(append_line)));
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

  auto cramped = launch(run_of(append_line));
  cramped.argv.insert(cramped.argv.begin(), {"/bin/sh", "-c", R"(ulimit -f 50; exec "$@")", "sh"});
  EXPECT_TRUE(exits(1, process::run(cramped)));
  EXPECT_EQ(manifest(), grown);
  expect_the_rest_follows();
}

TEST_F(Stops, ASecondRunnerIsRefused) {
  auto first = start("pause_at working");
  ASSERT_TRUE(first.reaches("working"));
  EXPECT_TRUE(exits(1, run(append_line), "running"));
  EXPECT_THAT(calls(), ElementsAre("a"));
  first.kill(SIGTERM);
  EXPECT_TRUE(exits(130, first.finish()));
  expect_the_rest_follows();
}

TEST_F(Stops, CtrlCLeavesACleanState) {
  auto started = launch(run_of("echo half > a; pause_at working"));
  started.own_group = true;
  Background runner{started};
  ASSERT_TRUE(runner.reaches("working"));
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
  Background reader{started};
  ASSERT_TRUE(reader.reaches("sent"));
  reader.kill(SIGINT);
  EXPECT_EQ(reader.finish().signal, SIGINT);
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Stops, AClosedTerminalEndsNothing) {
  ccguard::Descriptor terminal{posix_openpt(O_RDWR | O_NOCTTY)};
  fcntl(terminal.fd(), F_SETFD, FD_CLOEXEC);
  ASSERT_TRUE(grantpt(terminal.fd()) == 0 && unlockpt(terminal.fd()) == 0);
  environment["TERM"] = "xterm";
  auto started = in_background(run_of("pause_at working; " + append_line), ptsname(terminal.fd()));
  started.own_group = true;
  Background runner{started};
  ASSERT_TRUE(runner.reaches("working"));
  terminal.close();
  runner.kill(SIGHUP);
  runner.resume("working");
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
  const Words options{"--threshold", "1", "--attempts", "2", "--cooldown", "1h", "--retry-failed"};
  for (const char* turn : {"first", "second"}) {
    auto runner = start("exit 1", options);
    ASSERT_TRUE(runner.comes_to([&] { return !wait().is_null(); })) << turn;
    EXPECT_THAT(wait()["why"].get<std::string>(), HasSubstr("breaker"));
    runner.kill();
    runner.finish();
    EXPECT_THAT(calls(), ElementsAre("a", "a")) << turn;
  }
  Json breaker = Json::parse(file("cb_state.json"));
  EXPECT_EQ(breaker["state"], "open");
  EXPECT_EQ(breaker["fail_count"], 1);

  breaker["opened_at"] = "2020-01-01T00:00:00Z";
  process::put_file(folder / "cb_state.json", breaker.dump());
  // By way of a link, as the checkout's path would be taken for the worktree's.
  std::filesystem::create_symlink(folder / "cb_state.json", home() / "breaker");
  EXPECT_TRUE(exits(0, run("cat ~/breaker >> ~/states; " + append_line, options)));
  EXPECT_THAT(at_home("states"), testing::ContainsRegex("half_open.*closed"));
  EXPECT_THAT(outcomes(), ElementsAre("a ok", "b ok"));
}

}  // namespace
}  // namespace cctask::proof
