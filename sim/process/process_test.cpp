#include "sim/process/process.hpp"

#include <gtest/gtest.h>

#include "sim/process/scratch_directory.hpp"

namespace ccguard::process {
namespace {

using namespace std::chrono_literals;

TEST(Process, CapturesBothStreamsAndTheExitCode) {
  const auto outcome = run({.argv = {"/bin/sh", "-c", "echo one; echo two >&2; exit 3"}});
  EXPECT_EQ(outcome.out, "one\n");
  EXPECT_EQ(outcome.err, "two\n");
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_GT(outcome.peak_memory, 100'000U);
}

TEST(Process, InheritsNoVariable) {
  EXPECT_EQ(run({.argv = {"/usr/bin/env"}, .environment = {{"A", "b c"}}}).out, "A=b c\n");
}

TEST(Process, MovesMoreThanAPipeHoldsInBothDirections) {
  const std::string input(1'000'000, 'x');
  EXPECT_TRUE(run({.argv = {"/bin/cat"}, .input = input}).out == input);
  EXPECT_EQ(run({.argv = {"/bin/sh", "-c", "exit 0"}, .input = input}).exit_code, 0);
}

TEST(Process, IsKilledAtTheTimeoutEvenWithNoOutputToWaitOn) {
  const auto outcome = run({.argv = {"/bin/sleep", "600"}, .closed_streams = {1, 2}}, 50ms);
  EXPECT_TRUE(outcome.timed_out);
  EXPECT_EQ(outcome.signal, SIGKILL);
  EXPECT_EQ(outcome.exit_code, std::nullopt);
}

TEST(Process, KeepsNoMoreOutputThanItsLimit) {
  EXPECT_EQ(run({.argv = {"/bin/cat"}, .input = std::string(100'000, 'x'), .output_limit = 3}).out,
            "xxx");
}

TEST(Process, TakesItsGroupWithIt) {
  const ScratchDirectory scratch;
  Process shell{{.argv = {"/bin/sh", "-c", "/bin/sleep 600 & : >started; wait"},
                 .directory = scratch.path(),
                 .own_group = true}};
  ASSERT_TRUE(eventually([&] { return exists(scratch.path() / "started"); }));
  shell.kill();
  EXPECT_FALSE(shell.finish().timed_out) << "the child still holds the output open";
}

TEST(ScratchDirectory, CanBeWorkedInAndIsGoneAfterwards) {
  std::filesystem::path path;
  {
    const ScratchDirectory scratch;
    path = scratch.path();
    put_file(path / "a/b", "bytes");
    EXPECT_EQ(run({.argv = {"/bin/cat", "a/b"}, .directory = path}).out, "bytes");
  }
  EXPECT_FALSE(exists(path));
}

}  // namespace
}  // namespace ccguard::process
