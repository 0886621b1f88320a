#include "guard/host/posix_host.hpp"

#include <gtest/gtest.h>

#include "guard/host/files.hpp"

namespace ccguard {
namespace {

Syscall<std::string> shell_output(const std::string& command, Duration timeout = 60s) {
  return posix_host().capture(
      {.argv = {"/bin/sh", "-c", command}, .input = std::string(mebibyte, 'x')}, timeout, 100);
}

TEST(PosixHost, CapturesAProgramThatReadsAllOfItsInputOrNone) {
  EXPECT_EQ(shell_output("wc -c | tr -d ' '"), "1048576\n");
  EXPECT_EQ(shell_output("echo mine"), "mine\n");
  EXPECT_EQ(shell_output("echo mine; exit 1"), "");
}

TEST(PosixHost, CapturesInOurDirectoryAndCutsAtTheLimit) {
  EXPECT_EQ(shell_output("[ . -ef '" + *posix_host().real_path(".") + "' ] && echo ours"),
            "ours\n");
  EXPECT_EQ(shell_output("printf %0200d 0; sleep 600"), std::string(100, '0'));
}

TEST(PosixHost, KillsAProgramThatHangs) {
  EXPECT_EQ(shell_output("sleep 600", 50ms), tl::unexpected{std::errc::timed_out});
}

}  // namespace
}  // namespace ccguard
