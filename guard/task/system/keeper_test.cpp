#include "guard/task/system/keeper.hpp"

#include <gtest/gtest.h>

#include "sim/process/scratch_directory.hpp"

namespace cctask {
namespace {

using namespace std::chrono_literals;
using namespace ccguard::process;

class Keeping : public testing::Test {
 protected:
  Launch shell(const std::string& script) const {
    return {.argv = {"sh", "-c", script},
            .environment = {{"PATH", "/usr/bin:/bin"}},
            .directory = scratch_.path()};
  }

  /// Waits until the script has written it.
  int pid_in(const std::string& name) const {
    EXPECT_TRUE(eventually([&] { return file_bytes(path(name)).ends_with('\n'); })) << name;
    return std::stoi(file_bytes(path(name)));
  }

  std::filesystem::path path(const std::string& name) const { return scratch_.path() / name; }

  static bool is_gone(int pid) { return kill(pid, 0) != 0; }

 private:
  ScratchDirectory scratch_;
};

TEST_F(Keeping, PassesOnTheOutputAndTheExitCodeAndGivesNoInput) {
  const auto outcome = run(under_keeper(shell("cat; echo one; echo two >&2; exit 3")));
  EXPECT_EQ(outcome.out, "one\n");
  EXPECT_EQ(outcome.err, "two\n");
  EXPECT_EQ(outcome.exit_code, 3);
}

TEST_F(Keeping, AWorkerThatKillsItsGroupSparesTheKeeper) {
  EXPECT_EQ(run(under_keeper(shell("kill -KILL 0"))).exit_code, 128 + SIGKILL);
}

TEST_F(Keeping, SaysWhyAProgramCannotStart) {
  const auto outcome = run(under_keeper({.argv = {"absent"}}));
  EXPECT_EQ(outcome.err, "cctask: cannot run absent: no such program; install it, or mend PATH\n");
  EXPECT_EQ(outcome.exit_code, 127);
}

TEST_F(Keeping, EndsTheWorkerAtTheEndOfItsInputOrAtSigterm) {
  for (const bool by_signal : {false, true}) {
    std::filesystem::remove(path("worker"));
    Process keeper{under_keeper(shell("echo $$ >worker; exec sleep 600"))};
    const int worker = pid_in("worker");
    by_signal ? keeper.kill(SIGTERM) : keeper.close_input();
    EXPECT_EQ(keeper.finish().exit_code, 128 + SIGTERM);
    EXPECT_TRUE(is_gone(worker));
  }
}

TEST_F(Keeping, EndsTheWorkerAtTheEndOfTheScope) {
  int worker = 0;
  {
    const Process keeper{under_keeper(shell("echo $$ >worker; exec sleep 600"))};
    worker = pid_in("worker");
  }
  EXPECT_TRUE(is_gone(worker));
}

TEST_F(Keeping, EndsTheWorkerWhenTheRunIsKilled) {
  Launch launch = shell("echo $$ >worker; exec sleep 600");
  launch.argv.insert(launch.argv.begin(), {own_program(), "_run"});
  const Process owner{launch};
  const int worker = pid_in("worker");
  owner.kill();
  EXPECT_TRUE(eventually([&] { return is_gone(worker); }));
}

TEST_F(Keeping, LetsAStoppedWorkerTidyUp) {
  Process keeper{under_keeper(
      shell("trap 'sleep 0.1 && echo tidy; exit 5' TERM; echo $$ >worker; while :; do :; done"))};
  kill(pid_in("worker"), SIGSTOP);
  keeper.close_input();
  const auto outcome = keeper.finish();
  EXPECT_EQ(outcome.out, "tidy\n");
  EXPECT_EQ(outcome.exit_code, 5);
}

TEST_F(Keeping, KillsWhatIgnoresSigtermAfterTwoSeconds) {
  const auto outcome = run(under_keeper(shell("trap '' TERM; sleep 600 & echo $! >left")));
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_FALSE(outcome.timed_out);
  EXPECT_GE(outcome.wall_time, 2s);
  EXPECT_TRUE(eventually([&] { return is_gone(pid_in("left")); }));
}

#ifdef __linux__
TEST_F(Keeping, EndsWhatIsLeftInASessionOfItsOwn) {
  const auto outcome = run(under_keeper(
      shell("setsid sh -c 'sleep 600 & echo $! >left; wait' & until [ -s left ]; do :; done")));
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_TRUE(is_gone(pid_in("left")));
}

TEST_F(Keeping, EndsWhatKeepsForking) {
  put_file(path("hop"), "trap '' TERM; echo $$ >left; sleep 0.01; [ -e hop ] && setsid sh hop &\n");
  const auto outcome = run(under_keeper(shell("sh hop")), 30s);
  EXPECT_FALSE(outcome.timed_out) << "something still holds the output open";
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Keeping, ReapsAnOrphanWhileTheWorkerRuns) {
  Process keeper{under_keeper(shell("(sleep 600 & echo $! >pid); mv pid orphan; sleep 600"))};
  const int orphan = pid_in("orphan");
  EXPECT_TRUE(descends_from(orphan, keeper.pid()));
  EXPECT_TRUE(descends_from(orphan, getpid()));
  EXPECT_FALSE(descends_from(keeper.pid(), orphan));
  EXPECT_FALSE(descends_from(orphan, orphan));
  kill(orphan, SIGKILL);
  EXPECT_TRUE(eventually([&] { return is_gone(orphan); }));
  EXPECT_FALSE(keeper.exits_within(0s));
}

TEST_F(Keeping, EndsProcessesWithTheVeryMarkAndNoOthers) {
  const std::string mark = path("").string();
  const auto sleeper = [&](const std::string& name, const std::string& value) {
    return Launch{.argv = {"/bin/sleep", "600"}, .environment = {{name, value}}};
  };
  Launch deaf = shell("trap '' TERM; echo $$ >deaf; exec sleep 600");
  deaf.environment["MARK"] = mark;
  Process stubborn{deaf};
  Process marked{sleeper("MARK", mark)};
  Process longer_value{sleeper("MARK", mark + "x")};
  Process longer_name{sleeper("XMARK", mark)};
  ASSERT_EQ(pid_in("deaf"), stubborn.pid());
  end_processes_marked("MARK", mark);
  EXPECT_EQ(marked.finish(1s).signal, SIGTERM);
  EXPECT_TRUE(stubborn.exits_within(1s));
  EXPECT_FALSE(longer_value.exits_within(0s));
  EXPECT_FALSE(longer_name.exits_within(0s));
}
#endif

}  // namespace
}  // namespace cctask

/// The test plays cctask's parts too: the keeper, and as `_run` a run that has one.
int main(int argc, char** argv) {
  const std::string_view role = argc > 1 ? argv[1] : "";
  if (role == cctask::keeper_command) return cctask::keep({argv + 2, argv + argc});
  if (role == "_run") {
    return run(cctask::under_keeper({.argv = {argv + 2, argv + argc}, .directory = {}})).signal;
  }
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
