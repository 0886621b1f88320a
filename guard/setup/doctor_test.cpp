#include "guard/setup/doctor.hpp"

#include "guard/setup/testing.hpp"

namespace ccguard::testing {
namespace {

struct Doctor : Workshop {
  const std::string managed = "/etc/claude-code/managed-settings.json";

  Doctor() { install(); }

  Diagnosis diagnosis() {
    MemoryHost host{machine, environment};
    host.before_call = fault;
    return diagnose(Context::load(host).value());
  }

  /// A line for each finding.
  std::string findings() {
    std::string lines;
    for (const auto& [check, problem, remedy] : diagnosis().findings) {
      lines += fmt::format("{}: {} {}\n", check, problem, remedy);
    }
    return lines;
  }

  void expect_only(std::string_view check, const std::string& words) {
    const auto found = findings();
    EXPECT_EQ(std::ranges::count(found, '\n'), 1) << found;
    EXPECT_THAT(found, ::testing::AllOf(::testing::StartsWith(check), HasSubstr(words)));
  }

  void expect_mended_by_install(Scope scope = Scope::user) {
    EXPECT_EQ(install(scope), "");
    EXPECT_EQ(findings(), "");
  }

  void run_client(std::string_view version) {
    run(run_sensor, to_text({{"session_id", version}, {"version", version}}));
  }
};

TEST_F(Doctor, FindsNothingInAFreshInstallOfEitherScope) {
  EXPECT_EQ(findings(), "");
  uninstall();
  expect_only("not_installed", "ccguard install");
  expect_mended_by_install(Scope::project);
}

TEST_F(Doctor, NamesEachMissingPart) {
  edit(user_settings,
       R"({"hooks": {"PreCompact": null}, "statusLine": {"refreshInterval": null}, "env": null})");
  expect_only("partly_installed", "refreshInterval, the PreCompact hook, env.CLAUDE_CODE_PRINT_BG");
  expect_mended_by_install();
}

TEST_F(Doctor, FindsHooksTurnedOffAtAnyLevel) {
  for (const auto& path : {user_settings, shared_settings, local_settings, managed}) {
    edit(path, R"({"disableAllHooks": true})");
    expect_only("hooks_disabled", path);
    edit(path, R"({"disableAllHooks": false})");
  }
  edit(shared_settings, R"({"allowManagedHooksOnly": true})");
  EXPECT_EQ(findings(), "");
  edit(managed, R"({"allowManagedHooksOnly": true})");
  expect_only("hooks_disabled", "administrator");
}

TEST_F(Doctor, FindsSettingsThatDoNotParse) {
  machine.put(shared_settings, "{,}");
  expect_only("settings_unreadable", shared_settings + ": parse error at line 1");
}

TEST_F(Doctor, FindsAProjectsStatusLine) {
  edit(shared_settings, R"({"statusLine": {"command": "echo team"}})");
  expect_only("status_line_replaced", "install --project");
  expect_mended_by_install(Scope::project);

  run_client("2.1.358");
  EXPECT_THAT(diagnosis().notes, ::testing::IsEmpty());
  edit(shared_settings, R"({"statusLine": {"command": "echo new"}})");
  EXPECT_THAT(diagnosis().notes, ::testing::ElementsAre(HasSubstr("present status line")));
}

TEST_F(Doctor, FindsAMovedProgram) {
  move_program("/opt/ccguard");
  expect_only("program_missing", "/bin/ccguard");
  expect_mended_by_install();
}

TEST_F(Doctor, FindsShortTimeouts) {
  edit(user_settings, R"({"hooks": {
      "PreToolUse": [{"hooks": [{"command": "/bin/ccguard gate", "timeout": 600}]}],
      "PreCompact": [{"hooks": [{"command": "/bin/ccguard gate"}]}]}})");
  expect_only("short_timeout", "PreCompact, PreToolUse");
  expect_mended_by_install();
}

TEST_F(Doctor, FindsAMissingOrOutdatedMod) {
  machine.put(mod_script, *machine.get(mod_script) + "// older");
  expect_only("mod_outdated", "ccguard install");
  machine.files.erase(mod_script);
  expect_only("mod_missing", "claude -p");
  expect_mended_by_install();
}

TEST_F(Doctor, JudgesTheLatestClient) {
  run_client("2.1.138");
  expect_only("client_too_old", "nothing is stopped");
  run_client("2.1.139");
  expect_only("client_too_old", "too old for the mod. Without it `claude -p`");
  for (const char* version : {"2.1.287", "2.10.0-beta", "unknown"}) {
    run_client(version);
    EXPECT_EQ(findings(), "");
  }
}

TEST_F(Doctor, FindsAPlanThatSendsNoLimits) {
  repeat("idle", nullptr);
  EXPECT_EQ(findings(), "");
  fresh("A", nullptr);
  expect_only("no_limits", "subscription");
  fresh("B", five_hour(10));
  EXPECT_EQ(findings(), "");
}

TEST_F(Doctor, SeesTheVariablesOfTheShellAndOfTheSettings) {
  environment["ANTHROPIC_API_KEY"] = "secret";
  expect_only("billed_elsewhere", "ANTHROPIC_API_KEY");
  EXPECT_THAT(findings(), Not(HasSubstr("secret")));
  edit(local_settings, R"({"env": {"ANTHROPIC_API_KEY": "", "CC_GUARD_OFF": 1}})");
  expect_only("guard_off", "CC_GUARD_OFF");
}

TEST_F(Doctor, FindsABadSettingAndAGuardThatDoesNotAct) {
  machine.put(paths.config(), R"({"five_hour": "lots"})");
  expect_only("bad_setting", "five_hour");
  machine.put(paths.config(), R"({"mode": "observe"})");
  expect_only("observing", "ccguard config mode stop");
  machine.put(paths.config(), "{}");
  machine.put(paths.off_switch(), "");
  expect_only("guard_off", "ccguard on");
}

TEST_F(Doctor, FindsStateThatCannotBeWritten) {
  fault = [](Call call, Fd) {
    return call == Call::rename ? std::optional{std::errc::read_only_file_system} : std::nullopt;
  };
  expect_only("state_unwritable", paths.state());
}

TEST_F(Doctor, NotesTheUsersOwnCeiling) {
  edit(user_settings, R"({"env": {"CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS": "9000"}})");
  EXPECT_EQ(findings(), "");
  EXPECT_THAT(diagnosis().notes, ::testing::Contains(HasSubstr("9000")));
}

}  // namespace
}  // namespace ccguard::testing
