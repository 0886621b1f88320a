#include "guard/host/files.hpp"

#include <gmock/gmock.h>

#include "guard/host/memory_host.hpp"
#include "guard/host/shared_file.hpp"

namespace ccguard {
namespace {

using ::testing::HasSubstr;

/// Fails the first call of `operation`, then the second, and so on, until it makes no more.
void at_each_call(const std::function<Result<>(Host&)>& operation,
                  const std::function<void(const MemoryMachine&, bool succeeded)>& check) {
  for (int doomed = 0, calls = 1; doomed < calls; ++doomed) {
    MemoryMachine machine;
    machine.put("/d/file", "old\n");
    MemoryHost host{machine};
    calls = 0;
    host.before_call = [&](Call, Fd) {
      return calls++ == doomed ? std::optional{std::errc::no_space_on_device} : std::nullopt;
    };
    const bool succeeded = operation(host).has_value();
    check(machine, succeeded);
  }
}

TEST(Files, AFailedReplacementLeavesTheOldBytesAndNothingElse) {
  for (const auto replace : {replace_file, save_user_file}) {
    at_each_call([&](Host& host) { return replace(host, "/d/file", "new\n"); },
                 [](const MemoryMachine& machine, bool succeeded) {
                   EXPECT_EQ(machine.get("/d/file"), succeeded ? "new\n" : "old\n");
                   EXPECT_EQ(machine.files.size(), 1);
                 });
  }
}

TEST(Files, ASharedFileTooIsOldOrNew) {
  const auto replace = [](Host& host) {
    return SharedFile{"/d/file", "/d/lock"}.update(
        host, [](std::string_view) { return "new\n"; }, [] {});
  };
  at_each_call(replace, [](const MemoryMachine& machine, bool succeeded) {
    EXPECT_EQ(machine.get("/d/file"), succeeded ? "new\n" : "old\n");
  });
}

TEST(Files, AFailedAppendLeavesNoHalfLine) {
  at_each_call([](Host& host) { return append_line(host, "/d/file", "/d/older", "new\n", 99); },
               [](const MemoryMachine& machine, bool succeeded) {
                 EXPECT_EQ(machine.get("/d/file"), succeeded ? "old\nnew\n" : "old\n");
               });
}

struct Disk : ::testing::Test {
  MemoryMachine machine;
  MemoryHost host{machine};
};

TEST_F(Disk, AFullLogBecomesTheOlderOne) {
  for (const char* line : {"1\n", "2\n", "3\n", "4\n", "5\n"}) {
    ASSERT_TRUE(append_line(host, "/new/folder/log", "/new/folder/older", line, 4));
  }
  EXPECT_EQ(machine.get("/new/folder/older"), "3\n4\n");
  EXPECT_EQ(machine.get("/new/folder/log"), "5\n");
}

/// Adds a letter to a shared file.
Result<> append_shared(Host& host, char letter) {
  const auto change = [&](std::string_view bytes) { return std::string{bytes} + letter; };
  return SharedFile{"/d/file", "/d/lock"}.update(host, change, [] {});
}

TEST(SharedFile, AWriterThatIsSuspendedAtAnyPointDelaysOthersLittleAndLosesNothing) {
  for (int pause = 0, calls = 1; pause < calls; ++pause) {
    MemoryMachine machine;
    machine.put("/d/file", "");
    MemoryHost suspended{machine};
    const Instant start = machine.clock;
    calls = 0;
    suspended.before_call = [&](Call, Fd) {
      if (calls++ != pause) return std::nullopt;
      for (const char letter : {'b', 'c', 'd'}) {
        MemoryHost other{machine};
        EXPECT_TRUE(append_shared(other, letter));
      }
      return std::nullopt;
    };
    ASSERT_TRUE(append_shared(suspended, 'a'));
    if (pause >= calls) break;
    EXPECT_THAT(machine.get("/d/file"), ::testing::AnyOf("abcd", "bcda")) << pause;
    EXPECT_LT(machine.clock - start, 300ms) << "only the first of them waits";
    EXPECT_LE(machine.files.size(), 2);
  }
}

TEST_F(Disk, ReadsAFileOfAnySizeWholeOrOnlyItsStart) {
  const auto start = [&] {
    return read_on(host, File::open(host, "/file", OpenMode::read)->fd(), mebibyte, '\n').value();
  };
  for (const std::size_t size : {0U, 1U, 2047U, 2048U, 2049U, 100'000U}) {
    const std::string line = std::string(size, 'x') + '\n';
    machine.put("/file", line + line);
    EXPECT_EQ(read_file(host, "/file").value(), line + line);
    EXPECT_TRUE(start().starts_with(line));
  }
  machine.put("/file", "first\n" + std::string(100'000, 'x'));
  EXPECT_LT(start().size(), 5000);
}

TEST_F(Disk, AUsersFileIsSavedThroughItsLinksWithItsPermissions) {
  machine.put("/dotfiles/real", "old");
  machine.files["/dotfiles/real"]->permissions = 0640;
  machine.links = {
      {"/home/file", "/dotfiles/link"}, {"/dotfiles/link", "real"}, {"/loop", "/loop"}};
  ASSERT_TRUE(save_user_file(host, "/home/file", "new"));
  EXPECT_EQ(machine.get("/dotfiles/real"), "new");
  EXPECT_EQ(machine.files["/dotfiles/real"]->permissions, 0640);
  EXPECT_EQ(machine.links.size(), 3);
  EXPECT_THAT(save_user_file(host, "/loop", "").error(), HasSubstr("cannot write /loop"));
}

TEST_F(Disk, ReadingTellsMissingFromTooLarge) {
  machine.put("/big", std::string(2049, 'x'));
  EXPECT_EQ(read_file(host, "/none").value(), std::nullopt);
  EXPECT_EQ(read_file(host, "/big", 2049).value().value().size(), 2049);
  EXPECT_EQ(read_file(host, "/big", 2048).error(), "/big is over 2 KiB");
}

TEST_F(Disk, ALockIsGivenUpOnAndDiesWithItsHolder) {
  MemoryHost holder{machine};
  const auto held = lock_file(holder, "/lock");
  ASSERT_TRUE(held);
  EXPECT_THAT(lock_file(host, "/lock").error(), HasSubstr("does not let go"));
  holder.kill();
  EXPECT_TRUE(lock_file(host, "/lock"));
}

}  // namespace
}  // namespace ccguard
