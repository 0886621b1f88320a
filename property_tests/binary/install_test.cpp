#include "property_tests/binary/installed.hpp"

namespace ccguard::binary {
namespace {

namespace fs = std::filesystem;

TEST(Install, LeavesSettingsThatDoNotParseAsTheyAre) {
  const Login login;
  const std::string bytes = "{\n  \"permissions\": {\"deny\": [\"Bash\"]},\n}\n";
  process::put_file(settings_path(login.home()), bytes);
  const Outcome outcome = login.run({"install"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("settings.json: parse error at line 3, column 1"));
  EXPECT_EQ(process::file_bytes(settings_path(login.home())), bytes);
}

TEST(Install, WritesThroughASymlinkKeepsItsModeAndBacksUpInPrivate) {
  const Login login;
  const auto target = login.home() / "dotfiles/claude.json";
  process::put_file(target, "{ }");
  fs::permissions(target, fs::perms{0644});
  fs::create_directory(login.home() / ".claude");
  fs::create_symlink("../dotfiles/claude.json", settings_path(login.home()));

  for (const auto& [command, text] : {std::pair{"install", "PreToolUse"}, {"uninstall", "{ }"}}) {
    ASSERT_EQ(login.run({command}).exit_code, 0);
    EXPECT_TRUE(fs::is_symlink(settings_path(login.home())));
    EXPECT_EQ(fs::status(target).permissions(), fs::perms{0644});
    EXPECT_THAT(process::file_bytes(target), HasSubstr(text));
  }
  EXPECT_EQ(fs::directory_iterator{login.folder() / "backups"}->status().permissions(),
            fs::perms{0600});
}

TEST(Install, TwiceShowsTheUsersLineOnceAndGivesItBack) {
  const Login login;
  const auto original = put_status_line(login.home(), "echo mine");
  login.run({"install"});
  login.run({"install"});
  EXPECT_TRUE(
      comes_to_show(status_line_in(login.home(), status_payload({.used = 42})), "mine\n5h 42%"));
  EXPECT_EQ(settings_in(login.home())["hooks"]["PreToolUse"].size(), 1U);
  login.run({"uninstall"});
  EXPECT_EQ(process::file_bytes(settings_path(login.home())), original);
}

TEST(Install, WorksFromALinkOnThePathUnderAnAwkwardName) {
  const Login login;
  const auto home = login.home() / "it's a $HOME";
  const auto program = home / "my bin/ccguard";
  fs::create_directories(program.parent_path());
  fs::create_symlink(login.ccguard({}).argv.front(), program);

  for (const char* command :
       {"PATH=\"/nowhere:$HOME/my bin\" ccguard install", "'./my bin/ccguard' install"}) {
    fs::remove_all(home / ".claude");
    ASSERT_EQ(process::run(launch_in(home, {"/bin/sh", "-c", command})).exit_code, 0);
    EXPECT_THAT(process::run(status_line_in(home, status_payload({.used = 95}))).out,
                HasSubstr("5h 95%"));

    const json hook = settings_in(home)["hooks"]["PreToolUse"][0]["hooks"][0];
    const fs::path written = hook["command"].get<std::string>();
    EXPECT_TRUE(written.is_absolute() && fs::is_symlink(written)) << written;
    EXPECT_TRUE(blocks(
        process::run(launch_in(home, {written, hook["args"][0], hook["args"][1]}, tool_event()))));
    EXPECT_EQ(json::parse(process::run(launch_in(home, {program, "doctor", "--json"})).out)["ok"],
              true);
  }
}

TEST(Install, DryRunShowsTheChangeAndWritesNothing) {
  const Login login;
  const Outcome outcome = login.run({"install", "--dry-run", "--scope", "project"});
  EXPECT_THAT(outcome.out, HasSubstr("settings.local.json\n  add /statusLine"));
  EXPECT_THAT(outcome.out, HasSubstr("90% of the 5-hour window"));
  EXPECT_THAT(outcome.out, HasSubstr("ccguard config mode wait"));
  EXPECT_EQ(login.run({"install", "--scope", "world"}).exit_code, 2);
  EXPECT_TRUE(fs::is_empty(login.home()));
  EXPECT_EQ(login.run({"doctor"}).exit_code, 1);
}

TEST(Uninstall, LeavesALinkedFolderOfTheMod) {
  const Login login;
  const auto link = login.home() / ".claude/skills/ccguard";
  process::put_file(login.home() / "dotfiles/notes.md", "mine");
  fs::create_directories(link.parent_path());
  fs::create_directory_symlink(login.home() / "dotfiles", link);
  login.run({"install"});
  EXPECT_TRUE(fs::exists(link / "hooks/mod.js"));
  login.run({"uninstall"});
  EXPECT_FALSE(fs::exists(link / "hooks"));
  EXPECT_EQ(process::file_bytes(link / "notes.md"), "mine");
}

}  // namespace
}  // namespace ccguard::binary
