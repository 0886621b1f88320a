#include "guard/host/files.hpp"

#include <gmock/gmock.h>

#include "guard/host/memory_host.hpp"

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
  const auto usual = [](Host& host, const std::string& path, std::string_view bytes) {
    return replace_file(host, path, bytes);
  };
  for (const auto replace : {+usual, save_user_file}) {
    at_each_call([&](Host& host) { return replace(host, "/d/file", "new\n"); },
                 [](const MemoryMachine& machine, bool succeeded) {
                   EXPECT_EQ(machine.get("/d/file"), succeeded ? "new\n" : "old\n");
                   EXPECT_EQ(machine.files.size(), 1);
                 });
  }
}

TEST(Files, OnTheHotPathTooAFileIsOldOrNew) {
  at_each_call([](Host& host) { return replace_file(host, "/d/file", "new\n", Urgency::hot_path); },
               [](const MemoryMachine& machine, bool succeeded) {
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

TEST_F(Disk, AReaderOfAFileThatAKilledWriterSwappedOutKeepsItsBytes) {
  machine.put("/file", "new");
  machine.put("/file.tmp", "old");
  const auto still_open = machine.files["/file.tmp"];
  ASSERT_TRUE(replace_file(host, "/file", "newer", Urgency::hot_path));
  EXPECT_EQ(still_open->bytes, "old");
  EXPECT_EQ(machine.files.size(), 1);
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
