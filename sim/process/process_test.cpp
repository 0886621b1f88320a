#include "guard/process/process.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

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

void put_script(const std::filesystem::path& path, std::string_view text) {
  put_file(path, text);
  permissions(path, std::filesystem::perms::owner_all);
}

std::string refusal_of(Launch launch) {
  const auto process = Process::start(std::move(launch));
  return process ? "" : process.error();
}

/// Prints which of the descriptors 3 to 99 it has.
Launch descriptor_lister() {
  return {.argv = {"/bin/sh", "-c",
                   "n=3; while [ $n -lt 100 ]; do [ -e /dev/fd/$n ] && echo $n; n=$((n+1)); done"}};
}

TEST(Process, FindsAProgramAsTheChildWould) {
  const ScratchDirectory scratch;
  put_file(scratch.path() / "plain/tool", "not a program");
  put_script(scratch.path() / "bin/tool", "echo \"no first line: $1\"");
  for (const char* name : {"tool", "bin/tool"}) {
    EXPECT_EQ(run({.argv = {name, "a b"},
                   .environment = {{"PATH", "/absent:plain:bin"}},
                   .directory = scratch.path()})
                  .out,
              "no first line: a b\n");
  }
}

TEST(Process, SaysWhyItCannotStart) {
  const ScratchDirectory scratch;
  put_file(scratch.path() / "plain", "");
  put_script(scratch.path() / "script", "#!/absent\n");
  EXPECT_EQ(refusal_of({.argv = {"sh"}, .environment = {{"PATH", "/absent"}}}),
            "cannot run sh: no such program; install it, or mend PATH");
  EXPECT_EQ(refusal_of({.argv = {"./plain"}, .directory = scratch.path()}),
            "cannot run ./plain: Permission denied");
  EXPECT_EQ(refusal_of({.argv = {"./script"}, .directory = scratch.path()}),
            "cannot run ./script: its interpreter: No such file or directory");
  EXPECT_EQ(refusal_of({.argv = {"sh"}, .directory = "/absent"}),
            "cannot run sh: /absent: No such file or directory");
  EXPECT_THROW(run({.argv = {"/absent"}}), std::system_error);
}

TEST(Process, HasAllOfAWholeInputWithNoHelpFromUs) {
  const ScratchDirectory scratch;
  const std::string input(1'000'000, 'x');
  const Process copier{{.argv = {"/bin/sh", "-c", "cat >part; mv part copy"},
                        .directory = scratch.path(),
                        .input = input,
                        .input_is_whole = true}};
  EXPECT_TRUE(eventually([&] { return file_bytes(scratch.path() / "copy") == input; }));
}

TEST(Process, ItsInputEndsAfterWhatWasSent) {
  Process cat{{.argv = {"/bin/cat"}, .input_stays_open = true}};
  cat.send(std::string(200'000, 'x'));
  EXPECT_FALSE(cat.exits_within(0s));
  cat.close_input();
  ASSERT_TRUE(cat.exits_within(Clock::duration::max()));
  EXPECT_EQ(cat.outcome().out.size(), 200'000U);
}

TEST(Process, ExitsThoughAnHeirFloodsItsOutput) {
  std::string errors;
  Process shell{{.argv = {"/bin/sh", "-c", "yes & sleep 0.05; echo last >&2; exit 4"},
                 .on_output = [&](int stream, std::string_view bytes) {
                   if (stream == STDERR_FILENO) errors += bytes;
                 }}};
  ASSERT_TRUE(shell.exits_within(patience));
  EXPECT_EQ(errors, "last\n");
  EXPECT_EQ(shell.outcome().exit_code, 4);
  EXPECT_EQ(shell.outcome().out, "");
}

TEST(Process, AFloodDoesNotKeepUsBeyondTheTimeout) {
  EXPECT_FALSE(Process({.argv = {"yes"}, .output_limit = 0}).exits_within(20ms));
}

TEST(Process, IsAwaitedAsleep) {
  Process sleeper{{.argv = {"sleep", "0.3"}, .closed_streams = {1, 2}}};
  const auto before = std::clock();
  EXPECT_TRUE(sleeper.exits_within(patience));
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 20);
}

TEST(Process, LeadsASessionOfItsOwn) {
  const Process sleeper{{.argv = {"sleep", "600"}, .own_group = true, .own_session = true}};
  EXPECT_EQ(getsid(sleeper.pid()), sleeper.pid());
}

TEST(Process, GetsOnlyTheChosenDescriptor) {
  const Descriptor lower{open("/dev/null", O_RDONLY)};
  const Descriptor chosen{open("/dev/null", O_RDONLY | O_CLOEXEC)};
  const Descriptor higher{open("/dev/null", O_RDONLY)};
  Launch launch = descriptor_lister();
  EXPECT_EQ(run(launch).out, "");
  launch.inherited_descriptor = chosen.fd();
  EXPECT_EQ(run(launch).out, std::to_string(chosen.fd()) + '\n');
}

TEST(Process, GetsNoDescriptorOfAnotherThreadsChild) {
  std::atomic<int> clean = 0;
  std::vector<std::thread> threads(8);
  for (auto& thread : threads) {
    thread = std::thread{[&] {
      for (int round = 0; round < 20; ++round) clean += run(descriptor_lister()).out.empty();
    }};
  }
  for (auto& thread : threads) thread.join();
  EXPECT_EQ(clean, 160);
}

/// For a copy of the test program, which it spoils.
[[noreturn]] void run_in_odd_surroundings() {
  for (const int stream : {0, 1, 2}) close(stream);
  for (const int signal : {SIGINT, SIGCHLD}) (void)std::signal(signal, SIG_IGN);
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  const auto outcome =
      run({.argv = {"/bin/sh", "-c", "cat; echo two >&2; kill -INT $$"}, .input = "one"});
  Launch lister = descriptor_lister();
  lister.inherited_descriptor = open("/dev/null", O_RDONLY);
  const bool is_handed_down = lister.inherited_descriptor == 0 && !run(lister).out.empty();
  const bool is_right = outcome.out == "one" && outcome.err == "two\n" && outcome.signal == SIGINT;
  _exit(is_right && is_handed_down ? 0 : 1);
}

TEST(Process, StartsAfreshThoughOurStreamsAreClosedAndOurSignalsIgnored) {
  EXPECT_EXIT(run_in_odd_surroundings(), testing::ExitedWithCode(0), "");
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
