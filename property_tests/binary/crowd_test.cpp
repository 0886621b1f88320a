// The state under many sessions and holds, other namespaces, stopped writers and a disk that
// refuses.
#include <fcntl.h>
#include <sys/resource.h>

#include <list>

#include "property_tests/binary/installed.hpp"

namespace ccguard::binary {
namespace {

// Under a sanitizer each process takes tens of megabytes.
constexpr int crowd = CCGUARD_STATIC ? 1000 : 150;

std::string event_of(int session, std::string_view name, json more = json::object()) {
  more.update({{"session_id", fmt::format("s{}", session)}, {"hook_event_name", name}});
  return more.dump();
}

class Crowd : public testing::Test {
 protected:
  void SetUp() override {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = std::min<rlim_t>(files.rlim_max, rlim_t{8} * crowd);
    setrlimit(RLIMIT_NOFILE, &files);
  }

  [[nodiscard]] process::Launch sensor(int session, int used) const {
    return login.ccguard({"sensor"}, status_payload({used, reset, fmt::format("s{}", session)}));
  }
  [[nodiscard]] bool comes_to_list(std::size_t holds) const {
    return process::eventually([&] { return status_of(login)["holds"].size() == holds; });
  }
  /// The launch, by way of `unshare OPTIONS`, and after a shell command.
  static process::Launch unshared(process::Launch launch, Arguments options,
                                  const std::string& first = ":") {
    options.insert(options.begin(), {"/usr/bin/unshare", "--map-root-user"});
    options.insert(options.end(), {"/bin/sh", "-c", first + " && exec \"$@\"", "-"});
    launch.argv.insert(launch.argv.begin(), options.begin(), options.end());
    launch.environment["PATH"] = "/usr/bin:/bin";
    return launch;
  }

  Login login;
  std::int64_t reset = seconds_from_now(3600);
};

TEST_F(Crowd, NoSessionLosesItsBypassOrBringsAnOldReadingBack) {
  std::list<Process> running;
  for (int session = 0; session < crowd; ++session) {
    running.emplace_back(sensor(session, 95));
    running.emplace_back(login.ccguard(
        {"gate"}, event_of(session, "UserPromptSubmit", {{"prompt", "[guard-bypass]"}})));
    while (running.size() > 200) {
      ASSERT_TRUE(is_clean_exit(running.front().finish()));
      running.pop_front();
    }
  }
  for (Process& each : running) ASSERT_TRUE(is_clean_exit(each.finish()));

  for (int session = 0; session < crowd; ++session) {
    ASSERT_TRUE(passes(login.run({"gate"}, event_of(session, "PreToolUse")))) << session;
  }
  EXPECT_TRUE(blocks(login.run({"gate"}, event_of(crowd, "PreToolUse"))));
  login.report({.used = 95, .resets_at = reset});
  login.report({.used = 5, .resets_at = reset});
  for (int session = 0; session < crowd; ++session) {
    ASSERT_THAT(process::run(sensor(session, 95)).out, HasSubstr("5h 5%")) << session;
  }
}

TEST_F(Crowd, EveryHoldIsListedAndReleased) {
  login.report({.used = 95, .resets_at = reset});
  std::list<Process> holds;
  for (int session = 0; session < crowd; ++session) {
    holds.emplace_back(
        login.ccguard({"gate", "--tool"}, event_of(session, "PreToolUse", {{"agent_id", "a"}})));
    holds.back().ends_within(0ms);  // Gives it its input.
  }
  ASSERT_TRUE(comes_to_list(crowd));
  holds.pop_back();
  EXPECT_THAT(login.report({.used = 95, .resets_at = reset}),
              HasSubstr(fmt::format("holding {};", crowd - 1)));
  login.run({"snooze"});
  for (Process& hold : holds) ASSERT_TRUE(passes(hold.finish()));
  EXPECT_TRUE(std::filesystem::is_empty(login.folder() / "holds"));
}

TEST_F(Crowd, AHoldIsSeenFromAnotherPidNamespace) {
  login.report({.used = 95, .resets_at = reset});
  const Arguments own_pids{"--pid", "--kill-child"};
  const auto gate = login.ccguard({"gate", "--tool"}, agent_event());
  Process outside{gate};
  std::optional<Process> inside{unshared(gate, own_pids)};
  ASSERT_TRUE(comes_to_list(2));
  EXPECT_THAT(process::run(unshared(sensor(1, 96), own_pids)).out, HasSubstr("holding 2"));
  EXPECT_EQ(status_of(login)["holds"].size(), 2);
  inside.reset();
  EXPECT_TRUE(comes_to_list(1));
}

TEST_F(Crowd, AWriterThatKeepsTheLockStopsNoReadingAndNoWayOut) {
  login.report({.used = 5, .resets_at = reset});
  const auto despite_lock = [&](const process::Launch& launch) {
    const Descriptor lock{open((login.folder() / "lock").c_str(), O_WRONLY | O_CLOEXEC)};
    EXPECT_EQ(lockf(lock.fd(), F_TLOCK, 0), 0);
    return process::run(launch);
  };
  EXPECT_THAT(despite_lock(sensor(1, 99)).out, HasSubstr("5h 99%"));
  EXPECT_TRUE(blocks(despite_lock(login.ccguard({"gate"}, tool_event()))));
  EXPECT_EQ(despite_lock(login.ccguard({"config", "five_hour", "91"})).exit_code, 0);
  EXPECT_EQ(despite_lock(login.ccguard({"snooze"})).exit_code, 0);
  EXPECT_TRUE(passes(login.run({"gate"}, tool_event())));
}

TEST_F(Crowd, UninstallReleasesTheHoldsThatNoOtherInstallCovers) {
  const auto kept = login.home() / "kept";
  const auto in = [&](const std::filesystem::path& project, process::Launch launch) {
    std::filesystem::create_directories(project);
    launch.environment["CLAUDE_PROJECT_DIR"] = launch.directory = project;
    return launch;
  };
  login.run({"install"});
  process::run(in(kept, login.ccguard({"install", "--project"})));
  login.report({.used = 95});
  const auto gate = login.ccguard({"gate", "--tool"}, agent_event());
  Process covered{in(kept, gate)};
  Process uncovered{in(login.home() / "other", gate)};
  ASSERT_TRUE(comes_to_list(2));

  login.run({"uninstall", "--dry-run"});
  EXPECT_EQ(status_of(login)["holds"].size(), 2);
  login.run({"uninstall"});
  EXPECT_TRUE(passes(uncovered.finish()));
  EXPECT_EQ(status_of(login)["holds"][0]["pid"], covered.pid());
  process::run(in(kept, login.ccguard({"uninstall", "--project"})));
  EXPECT_TRUE(passes(covered.finish()));
}

/// What each process sees of the disk.
struct Refusal {
  const char* name;
  const char* command;
  const char* cause;
};

class RefusingDisk : public Crowd, public testing::WithParamInterface<Refusal> {
 protected:
  void SetUp() override { login.report({.used = 95, .resets_at = reset}); }

  [[nodiscard]] process::Launch launch(Arguments arguments, std::string input = {}) const {
    return unshared(login.ccguard(std::move(arguments), std::move(input)), {"--mount"},
                    GetParam().command);
  }
  Outcome run(Arguments arguments, std::string input = {}) const {
    return process::run(launch(std::move(arguments), std::move(input)));
  }
};

TEST_P(RefusingDisk, IsNamedAndLeavesABypassWhole) {
  EXPECT_THAT(run({"status"}).out, HasSubstr(GetParam().cause));
  EXPECT_THAT(run({"status", "--json"}).out, HasSubstr(GetParam().cause));
  EXPECT_TRUE(blocks(run({"gate"}, prompt_event())));
  EXPECT_TRUE(
      passes(run({"gate"}, event_of(1, "UserPromptSubmit", {{"prompt", "[guard-bypass]"}}))));
  EXPECT_TRUE(passes(run({"gate", "--tool"}, event_of(1, "PreToolUse"))));
  EXPECT_TRUE(passes(run({"gate", "--tool"}, event_of(1, "PostToolBatch"))));
}

TEST_P(RefusingDisk, LetsEachCommandEndAHoldAndResumeUndoThat) {
  for (const char* command : {"snooze", "forget", "off"}) {
    Process held{launch({"gate", "--tool"}, agent_event())};
    ASSERT_FALSE(held.ends_within(700ms)) << command;
    EXPECT_EQ(run({command}).exit_code, 0) << command;
    EXPECT_TRUE(passes(held.finish())) << command;
    EXPECT_TRUE(passes(run({"gate"}, prompt_event()))) << command;
    login.run({command == std::string_view{"off"} ? "on" : "resume"});
    EXPECT_TRUE(blocks(run({"gate"}, prompt_event()))) << command;
  }
}

INSTANTIATE_TEST_SUITE_P(
    , RefusingDisk,
    testing::Values(Refusal{"ReadOnly", R"(mount -o bind,ro "$HOME" "$HOME")",
                            "Read-only file system"},
                    // As on a full disk, a file can be made, but no byte written.
                    Refusal{"NoRoom", "trap '' XFSZ && ulimit -f 0", "File too large"}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace ccguard::binary
