// The program among real links, pipes, terminals, devices and repositories.
#include <fcntl.h>

#include <cstdlib>
#include <fstream>

#include "property_tests/binary/verdicts.hpp"

namespace ccguard::binary {
namespace {

/// Runs a shell script in the login's home, where "$0" is ccguard.
Outcome run_script(const Login& login, const std::string& script) {
  auto launch = login.ccguard({});
  launch.argv = {"/bin/sh", "-ec", script, launch.argv.front()};
  launch.environment["PATH"] = "/usr/bin:/bin";
  launch.directory = login.home();
  return process::run(launch);
}

TEST(NoArguments, IsThePlainGateForAHooksPayload) {
  Login login;
  EXPECT_TRUE(passes(login.run({}, tool_event())));
  login.report({.used = 95});
  EXPECT_TRUE(blocks(login.run({}, prompt_event())));
  EXPECT_TRUE(blocks(login.run({}, tool_event('"' + std::string(4'000'000, 'x') + '"'))));
}

TEST(NoArguments, WaitsForASlowPayload) {
  Login login;
  login.report({.used = 95});
  auto launch = login.ccguard({});
  launch.input_stays_open = true;
  Process hook{launch};
  ASSERT_FALSE(hook.ends_within(1500ms));
  hook.send(prompt_event());
  EXPECT_TRUE(blocks(hook.finish()));
}

TEST(NoArguments, PassesABrokenPayloadInAnyEnvironment) {
  const Login login;
  for (const char* payload : {"\n", "{\"hook_event_na", "nonsense", "[]"}) {
    auto launch = login.ccguard({}, payload);
    EXPECT_TRUE(passes(process::run(launch))) << payload;
    launch.environment.clear();
    EXPECT_TRUE(passes(process::run(launch))) << payload;
  }
}

TEST(NoArguments, IsWrongUseOnlyWithNoInputAndNoClient) {
  const Descriptor terminal{posix_openpt(O_RDWR | O_NOCTTY)};
  ASSERT_EQ(grantpt(terminal.fd()), 0);
  ASSERT_EQ(unlockpt(terminal.fd()), 0);
  const Login login;
  for (const std::string input :
       {"", "/dev/null", static_cast<const char*>(ptsname(terminal.fd()))}) {
    auto launch = login.ccguard({});
    launch.input_file = input;
    const Outcome outcome = process::run(launch);
    EXPECT_EQ(outcome.exit_code, 2) << input;
    EXPECT_THAT(outcome.err, HasSubstr("Usage: ccguard COMMAND"));
    launch.environment["CLAUDE_PROJECT_DIR"] = login.home();
    EXPECT_EQ(process::run(launch).exit_code, 0) << input;
  }
}

TEST(Surroundings, AConfigThatLinksToNothingIsNamed) {
  Login login;
  login.report({.used = 95});
  auto gate = login.ccguard({"gate"}, prompt_event());
  auto doctor = login.ccguard({"doctor"});
  gate.directory = doctor.directory = login.home();

  std::filesystem::create_symlink("gone", login.home() / ".claude/ccguard.json");
  EXPECT_THAT(process::run(doctor).out, HasSubstr("ccguard.json: it links to gone"));
  EXPECT_TRUE(blocks(process::run(gate)));

  // The user's own may have held a higher threshold.
  std::filesystem::create_symlink("gone", login.folder() / "config.json");
  EXPECT_THAT(process::run(doctor).out, HasSubstr("config.json: it links to gone"));
  EXPECT_TRUE(passes(process::run(gate)));
  std::ofstream{login.folder() / "gone"} << "{}";
  EXPECT_TRUE(blocks(process::run(gate)));
}

#ifdef __linux__
TEST(Surroundings, AFullStdoutFailsACommand) {
  const Outcome outcome = run_script(Login{}, R"("$0" status > /dev/full)");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write to stdout: No space left"));
}
#endif

TEST(Surroundings, DoctorFindsTheMainWorkTreeFromASubfolderOrALinkedOne) {
  const Login login;
  const Outcome made = run_script(login, R"(
      "$0" install
      git init -q main
      git -C main -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m first
      git -C main worktree add -q ../linked
      git init -q --separate-git-dir=main/.git/inner main/inner
      mkdir -p main/.claude main/a/b linked/a
      echo '{"disableAllHooks": true}' > main/.claude/settings.local.json)");
  ASSERT_EQ(made.exit_code, 0) << made.err;
  auto doctor = login.ccguard({"doctor"});
  for (const char* folder : {"main/a/b", "linked", "linked/a"}) {
    doctor.directory = login.home() / folder;
    EXPECT_THAT(process::run(doctor).out,
                HasSubstr("main/.claude/settings.local.json sets disableAllHooks"))
        << folder;
  }
  doctor.directory = login.home() / "main/inner";
  EXPECT_EQ(process::run(doctor).exit_code, 0);
}

}  // namespace
}  // namespace ccguard::binary
