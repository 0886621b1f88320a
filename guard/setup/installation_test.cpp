#include "guard/setup/testing.hpp"

namespace ccguard::testing {
namespace {

using ::testing::EndsWith;
using ::testing::StartsWith;

struct Installation : Workshop {
  std::map<std::string, std::string> files_under(std::string_view folder = "/") const {
    std::map<std::string, std::string> files;
    for (const auto& [path, file] : machine.files) {
      if (path.starts_with(folder)) files[path] = file->bytes;
    }
    return files;
  }
};

TEST_F(Installation, ASecondOneChangesNothing) {
  machine.put(user_settings, R"({"statusLine": {"type": "command", "command": "echo mine"}})");
  ASSERT_EQ(install(), "");
  const auto after_first = files_under();
  ASSERT_EQ(install(), "");
  EXPECT_EQ(files_under(), after_first);
}

TEST_F(Installation, IsUndoneByteForByteEvenAfterAMove) {
  for (const char* original :
       {"", "{}", "{ \"a\":[1e3,  \"\\u00e9\"] }\n\n", R"({"hooks": {}, "env": {}})",
        R"({"hooks": {"PreToolUse": []}})", R"({"statusLine": {"command": "no type"}})",
        R"({"statusLine": {"command": ""}, "env": {"CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS": null}})",
        R"({"env": {"CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS": "0"}})",
        R"({"statusLine": {"refreshInterval": 60, "command": "a 'b'", "type": "command"}})",
        R"({"hooks": {"PreToolUse": [{"hooks": [{"command": "ccguard gate"}]}]}})"}) {
    machine.put(user_settings, original);
    move_program("/bin/ccguard");
    ASSERT_EQ(install(), "");
    move_program("/opt/ccguard");
    ASSERT_EQ(install(), "");
    EXPECT_THAT(*machine.get(user_settings), Not(HasSubstr("/bin/ccguard")));
    EXPECT_THAT(*machine.get(mod_script), HasSubstr("/opt/ccguard"));
    ASSERT_EQ(uninstall(), "");
    EXPECT_EQ(machine.get(user_settings), original);
  }
}

TEST_F(Installation, LeavesNothingInAProjectThatHadNothing) {
  ASSERT_EQ(install(Scope::project), "");
  EXPECT_TRUE(json_at(local_settings).contains("hooks"));
  EXPECT_FALSE(machine.get(user_settings));
  ASSERT_EQ(uninstall(Scope::project), "");
  EXPECT_THAT(machine.folders, Not(::testing::Contains(StartsWith("/project/"))));
}

TEST_F(Installation, IsUndoneAroundLaterEdits) {
  machine.put(user_settings, R"({"model": "a", "statusLine": {"command": "echo mine"}})");
  install();
  edit(user_settings, R"({"model": "b", "env": {"A": "1"}, "statusLine": {"padding": 2}})");
  install();
  uninstall();
  EXPECT_EQ(json_at(user_settings), Json::parse(R"({"model": "b",
      "statusLine": {"command": "echo mine", "type": "command", "padding": 2}, "env": {"A": "1"}})"));
}

TEST_F(Installation, IsUndoneWithoutItsReceipt) {
  machine.put(user_settings, R"({"statusLine": {"type": "command", "command": "echo mine"}})");
  const Json original = json_at(user_settings);
  install();
  machine.files.erase(paths.folder() + "/installs/user.json");
  move_program("/opt/ccguard");
  install();
  uninstall();
  EXPECT_EQ(json_at(user_settings), original);
}

TEST_F(Installation, KeepsTheFilesLayoutOrderAndNumbers) {
  const std::string opening =
      "\xEF\xBB\xBF{\r\n\t\"z\": 9007199254740993,\r\n\t\"a\": 0.1,\r\n\t\"m\": \"é\"";
  machine.put(user_settings, opening + "\r\n}\r\n");
  ASSERT_EQ(install(), "");
  EXPECT_THAT(*machine.get(user_settings),
              StartsWith(opening + ",\r\n\t\"statusLine\": {\r\n\t\t"));
  EXPECT_THAT(*machine.get(user_settings), EndsWith("\r\n}\r\n"));
}

TEST_F(Installation, RefusesBadSettingsByFileAndPlace) {
  for (const auto& [text, place] : std::map<std::string, std::string>{
           {"{\n\"permissions\": {\"deny\": [\"Bash\"],}\n}", "line 2, column 34"},
           {"{\n// mine\n}", "line 2, column 1"},
           {std::string{"{}\0{}", 5}, "byte 3"},
           {"[]", "not a JSON object"},
           {R"({"hooks": []})", "\"hooks\""},
           {R"({"hooks": {"Stop": {}}})", "\"hooks.Stop\""},
           {R"({"env": null})", "\"env\""},
           {R"({"statusLine": "echo mine"})", "\"statusLine\""},
           {R"({"statusLine": {"command": 1}})", "\"statusLine.command\""}}) {
    machine.put(user_settings, text);
    const auto before = files_under();
    EXPECT_THAT(install(), ::testing::AllOf(StartsWith(user_settings), HasSubstr(place)));
    EXPECT_THAT(uninstall(), HasSubstr(place));
    EXPECT_EQ(files_under(), before);
  }
}

TEST_F(Installation, NeverOverwritesABackup) {
  for (const char* original : {R"({"a": 1})", R"({"a": 2})"}) {
    machine.put(user_settings, original);
    install();
  }
  EXPECT_THAT(files_under(paths.folder() + "/backups"),
              ::testing::UnorderedElementsAre(::testing::Pair(::testing::_, R"({"a": 1})"),
                                              ::testing::Pair(::testing::_, R"({"a": 2})")));
  uninstall();
  EXPECT_EQ(machine.get(user_settings), R"({"a": 2})");
}

TEST_F(Installation, LeavesTheUsersFilesInTheModsFolder) {
  machine.put(mod_script, "// mine");
  EXPECT_THAT(install(), HasSubstr(mod_script + " is not ccguard's"));
  EXPECT_FALSE(machine.get(user_settings));
  uninstall();
  EXPECT_EQ(machine.get(mod_script), "// mine");

  machine.files.erase(mod_script);
  machine.put("/home/.claude/skills/ccguard/SKILL.md", "mine");
  const auto before = files_under("/home/.claude/skills");
  ASSERT_EQ(install(), "");
  uninstall();
  EXPECT_EQ(files_under("/home/.claude/skills"), before);
}

TEST_F(Installation, InAProjectShowsTheUsersLineOnceAndGivesNoCopyBack) {
  machine.put(user_settings, R"({"statusLine": {"command": "echo mine", "padding": 2}})");
  install();
  install(Scope::project);
  const Json line = json_at(local_settings)["statusLine"];
  EXPECT_EQ(line["command"], "'/bin/ccguard' sensor --after 'echo mine' --inherited");
  EXPECT_EQ(line["padding"], 2);

  edit(local_settings, R"({"model": "b"})");
  uninstall(Scope::project);
  EXPECT_EQ(json_at(local_settings), (Json{{"model", "b"}}));
}

TEST_F(Installation, InTheHomeFolderSharesOneMod) {
  environment["CLAUDE_PROJECT_DIR"] = "/home";
  install();
  install(Scope::project);
  uninstall(Scope::project);
  EXPECT_TRUE(machine.get(mod_script));
  uninstall();
  EXPECT_FALSE(machine.get(mod_script));
}

TEST_F(Installation, StruckAtAnyCallLeavesWholeSettingsAndCanBeFinished) {
  const std::string original = R"({"model":  "a"})";
  machine.put(user_settings, original);
  install();
  const auto installed = machine.get(user_settings);

  for (int doomed = 0, calls = 1; doomed <= calls; ++doomed) {
    std::erase_if(machine.files, [](const auto& file) { return file.first.starts_with("/home"); });
    machine.put(user_settings, original);
    calls = 0;
    fault = [&](Call, Fd) {
      return calls++ == doomed ? std::optional{std::errc::no_space_on_device} : std::nullopt;
    };
    install();
    fault = nullptr;
    ASSERT_THAT(machine.get(user_settings), ::testing::AnyOf(original, installed)) << doomed;
    ASSERT_EQ(install(), "");
    ASSERT_TRUE(machine.get(mod_script));
    uninstall();
    ASSERT_EQ(machine.get(user_settings), original) << doomed;
  }
}

}  // namespace
}  // namespace ccguard::testing
