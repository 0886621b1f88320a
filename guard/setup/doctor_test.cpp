#include "guard/setup/doctor.hpp"

#include "guard/setup/testing.hpp"

namespace ccguard::testing {
namespace {

struct Doctor : Workshop {
  const std::string managed = "/etc/claude-code/managed-settings.json";
  const std::string drop_ins = "/etc/claude-code/managed-settings.d/";

  Doctor() { install(); }

  Diagnosis diagnosis() {
    MemoryHost host{machine, environment};
    host.before_call = fault;
    return diagnose(Context::load(host).value());
  }

  /// A line for each finding.
  std::string findings() {
    std::string lines;
    for (const auto& each : diagnosis().findings) {
      lines += fmt::format("{}: {} {}\n", each.check, each.problem, each.remedy);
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

  /// With only that in the file.
  void expect_from(const std::string& path, std::string json, std::string_view check) {
    SCOPED_TRACE(json);
    machine.put(path, std::move(json));
    if (check.empty()) {
      EXPECT_EQ(findings(), "");
    } else {
      expect_only(check, path);
    }
    machine.files.erase(path);
  }

  std::string unguarded() {
    MemoryHost host{machine, environment};
    return why_unguarded(Context::load(host).value()).value_or("");
  }

  void enter(const std::string& folder) {
    machine.put(folder + "/file", "");
    environment["CLAUDE_PROJECT_DIR"] = folder;
  }

  /// A response in a session that has the mod.
  void respond(const std::string& session, const Json& limits) {
    run(run_sensor, to_text({{"session_id", session},
                             {"requested_at_ms", machine.clock.time_since_epoch().count()},
                             {"rate_limits", limits}}));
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

TEST_F(Doctor, GoesByTheStrongestFileThatHasASwitch) {
  edit(user_settings,
       R"({"disableAllHooks": true, "enabledPlugins": {"ccguard@skills-dir": false}})");
  edit(local_settings, R"({"disableAllHooks": false, "enabledPlugins": {"other@market": true}})");
  expect_only("mod_disabled", user_settings);
  edit(local_settings, R"({"enabledPlugins": {"ccguard@skills-dir": true}})");
  EXPECT_EQ(findings(), "");
}

TEST_F(Doctor, KnowsEachPolicyAndWhereItCounts) {
  const std::vector<std::pair<std::string, std::string_view>> policies{
      {R"({"allowManagedHooksOnly": true})", "hooks_disabled"},
      {R"({"strictPluginOnlyCustomization": true})", "hooks_disabled"},
      {R"({"strictPluginOnlyCustomization": ["mcp", "hooks"]})", "hooks_disabled"},
      {R"({"strictPluginOnlyCustomization": ["skills"]})", "mod_disabled"},
      {R"({"strictPluginOnlyCustomization": ["agents"]})", "mod_disabled"},
      {R"({"strictPluginOnlyCustomization": ["mcp"]})", "mod_disabled"},
      {R"({"strictPluginOnlyCustomization": ["unknown", 1]})", ""},
      {R"({"strictPluginOnlyCustomization": false})", ""},
      {R"({"strictKnownMarketplaces": []})", "mod_disabled"},
      {R"({"strictKnownMarketplaces": [{"source": "github"}]})", "mod_disabled"},
      {R"({"strictKnownMarketplaces": [{"source": "skills-dir"}]})", ""},
      {R"({"blockedMarketplaces": [{"source": "skills-dir"}]})", "mod_disabled"},
      {R"({"blockedMarketplaces": [{"source": "github"}, 1]})", ""},
      {R"({"pluginConfigs": {"cc-plugin-sec-default@builtin":
           {"options": {"allowManagedModsOnly": true}}}})",
       "mod_disabled"},
      {R"({"allowManagedModsOnly": true})", ""},
      {R"({"pluginConfigs": [1], "enabledPlugins": "all"})", ""}};
  for (const auto& [json, check] : policies) {
    expect_from(managed, json, check);
    expect_from(drop_ins + "10-policy.json", json, check);
    expect_from(local_settings, json, "");
  }
}

TEST_F(Doctor, MergesManagedDropInsInTheOrderOfTheirNames) {
  expect_from(drop_ins + ".hidden.json", R"({"disableAllHooks": true})", "");
  expect_from(drop_ins + "notes.txt", R"({"disableAllHooks": true})", "");
  edit(managed, R"({"strictKnownMarketplaces": [{"source": "skills-dir"}]})");
  edit(drop_ins + "20.json", R"({"allowManagedHooksOnly": false, "strictKnownMarketplaces": []})");
  expect_from(drop_ins + "10.json", R"({"allowManagedHooksOnly": true})", "");
  expect_from(drop_ins + "30.json", R"({"allowManagedHooksOnly": true})", "hooks_disabled");
}

TEST_F(Doctor, KnowsThatAManagedGateOutlivesTheMod) {
  machine.put(managed, *machine.get(user_settings));
  expect_from(drop_ins + "a.json", R"({"allowManagedHooksOnly": true})", "mod_disabled");
  expect_from(local_settings, R"({"disableAllHooks": true})", "mod_disabled");
  expect_from(drop_ins + "a.json", R"({"disableAllHooks": true})", "hooks_disabled");
}

TEST_F(Doctor, FindsSafeModeAndBareMode) {
  for (const std::string name : {"CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"}) {
    expect_from(managed, to_text({{"env", {{name, "1"}}}}), "hooks_disabled");
    expect_from(local_settings, to_text({{"env", {{name, "1"}}}}), "");
    environment[name] = "2";
    EXPECT_EQ(findings(), "");
    environment[name] = "On";
    expect_only("hooks_disabled", "Unset " + name);
    edit(user_settings, to_text({{"env", {{name, "0"}}}}));
    EXPECT_EQ(findings(), "");
  }
}

TEST_F(Doctor, ReadsTheLocalSettingsOfTheRepositorysRoot) {
  const std::string off = R"({"disableAllHooks": true})";
  enter("/project/a/b");
  expect_from(local_settings, off, "");
  machine.put("/project/.git/HEAD", "");
  edit("/project/a/b/.claude/settings.local.json", R"({"disableAllHooks": false})");
  expect_from(local_settings, off, "hooks_disabled");
  machine.files.erase("/project/a/b/.claude/settings.local.json");
  expect_from(shared_settings, off, "");
  expect_from("/project/a/.claude/settings.local.json", off, "");

  machine.put("/home/.git/HEAD", "");
  enter("/home/notes");
  expect_from("/home/.claude/settings.local.json", off, "");
}

TEST_F(Doctor, KnowsAProjectsInstallFromASubfolder) {
  uninstall();
  install(Scope::project);
  machine.put("/project/.git/HEAD", "");
  enter("/project/a");
  EXPECT_EQ(findings(), "");
  edit(local_settings, R"({"hooks": {"PreCompact": null}})");
  expect_only("partly_installed", "`ccguard install --project` in /project.");
}

TEST_F(Doctor, SaysWhyNoHookRunsTheGate) {
  EXPECT_EQ(unguarded(), "");
  edit(user_settings, R"({"hooks": {"PreCompact": null}, "statusLine": null,
                          "enabledPlugins": {"ccguard@skills-dir": false}})");
  EXPECT_EQ(unguarded(), "");
  move_program("/opt/ccguard");
  EXPECT_THAT(unguarded(), HasSubstr("runs /bin/ccguard, which is not there"));
  install();
  edit(user_settings, R"({"hooks": null})");
  EXPECT_EQ(unguarded(), "The install lacks the gate's hooks. Run `ccguard install`.");
  machine.put(user_settings, "{}");
  EXPECT_THAT(unguarded(), HasSubstr("not installed"));
  install();
  edit(shared_settings, R"({"disableAllHooks": true})");
  EXPECT_THAT(unguarded(), HasSubstr(shared_settings + " sets disableAllHooks"));
}

TEST_F(Doctor, FindsAModThatNeverReportedUnlessItKnowsWhy) {
  fresh("A", five_hour(10));
  EXPECT_EQ(findings(), "") << "it may be older than the install";
  fresh("another", five_hour(10));
  repeat("idle", nullptr);
  expect_only("mod_silent", "Restart");
  expect_from(local_settings, R"({"enabledPlugins": {"ccguard@skills-dir": false}})",
              "mod_disabled");
  respond("B", five_hour(11));
  EXPECT_EQ(findings(), "");
}

TEST_F(Doctor, FindsASilentModByOnePromptOfAHeadlessRun) {
  respond("B", five_hour(11));
  environment["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli";
  gate(prompt("go"));
  expect_only("mod_silent", "Restart");
  environment["CC_GUARD_MOD"] = "A";
  gate(prompt("go"));
  EXPECT_EQ(findings(), "");
}

TEST_F(Doctor, BelievesReportedLimitsOverAKeyOrAToken) {
  environment["ANTHROPIC_API_KEY"] = environment["ANTHROPIC_AUTH_TOKEN"] = "secret";
  respond("declined", five_hour(10));
  EXPECT_EQ(findings(), "");
  environment["CLAUDE_CODE_USE_BEDROCK"] = "1";
  expect_only("billed_elsewhere", "CLAUDE_CODE_USE_BEDROCK");
  respond("accepted", nullptr);
  expect_only("billed_elsewhere", "ANTHROPIC_API_KEY");
  expect_only("billed_elsewhere", "only a guess until the session's first response");
}

TEST_F(Doctor, FindsSettingsThatDoNotParse) {
  machine.put(shared_settings, "{,}");
  expect_only("settings_unreadable", shared_settings + ": parse error at line 1");
}

TEST_F(Doctor, FindsAFolderOfSettingsThatCannotBeListed) {
  MemoryHost host{machine, environment};
  host.before_call = [&](Call call, Fd) -> std::optional<std::errc> {
    if (call != Call::list_directory || host.opening() != drop_ins.substr(0, drop_ins.size() - 1)) {
      return std::nullopt;
    }
    return std::errc::permission_denied;
  };
  const auto found = diagnose(Context::load(host).value()).findings;
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].check, "settings_unreadable");
  EXPECT_THAT(found[0].problem, HasSubstr("managed-settings.d: Permission denied"));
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
  expect_only("client_too_old", "may then stop nothing");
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
  respond("A", nullptr);
  expect_only("no_limits", "subscription");
  respond("B", five_hour(10));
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
    return call == Call::write ? std::optional{std::errc::no_space_on_device} : std::nullopt;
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
