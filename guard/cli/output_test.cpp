#include "guard/cli/testing.hpp"

namespace ccguard::testing {
namespace {

struct Output : Terminal {
  Outcome onto_full_disk(const std::vector<std::string_view>& arguments, std::string input = {}) {
    MemoryHost host{machine, environment, std::move(input)};
    host.before_call = [](Call call, Fd fd) {
      const bool fails = call == Call::write && fd == standard_output;
      return fails ? std::optional{std::errc::no_space_on_device} : std::nullopt;
    };
    return {run_ccguard(host, arguments), host.out, host.err};
  }
};

TEST_F(Output, ThatCannotBeWrittenFailsACommand) {
  for (const auto& words : std::vector<std::vector<std::string_view>>{{"--help"},
                                                                      {"--version"},
                                                                      {"status"},
                                                                      {"status", "--json"},
                                                                      {"status", "--help"},
                                                                      {"config"},
                                                                      {"config", "5h"},
                                                                      {"doctor"},
                                                                      {"snooze"},
                                                                      {"off"}}) {
    const Outcome outcome = onto_full_disk(words);
    EXPECT_EQ(outcome.exit_code, 1) << words.front();
    EXPECT_EQ(outcome.err, "ccguard: cannot write to stdout: No space left on device\n");
  }
  EXPECT_TRUE(onto_full_disk({"check"}).passed());
}

TEST_F(Output, ThatCannotBeWrittenNeverFailsAHook) {
  fresh("A", five_hour(95));
  EXPECT_TRUE(onto_full_disk({"gate"}, to_text(prompt("hello"))).passed());
  EXPECT_TRUE(onto_full_disk({"gate", "--help"}).passed());
  EXPECT_TRUE(onto_full_disk({"sensor"}, "{}").passed());
}

TEST_F(Output, HasNoEscapeCodeFromOutside) {
  const std::string folder = "/a\x1b[2J\r\xC2\x9B\x7F";
  environment["CLAUDE_CONFIG_DIR"] = folder;
  machine.put(folder + "/ccguard/config.json", "{,}");
  for (const char* command : {"doctor", "config", "status", "uninstall"}) {
    const Outcome outcome = ccguard({command});
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("/a?[2J???")) << command;
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("\x1b"))) << command;
  }
}

TEST_F(Output, ForScriptsIsExact) {
  const std::string command = "printf '\x1b[1m\té\xC2\x9B\x7F'";
  EXPECT_THAT(ccguard({"config", "notify", command}).out, HasSubstr("?[1m?é??"));
  EXPECT_EQ(ccguard({"config", "notify"}).out, command + '\n');
  const Outcome json = ccguard({"config", "--json"});
  EXPECT_EQ(json.json()["notify"]["value"], command);
  EXPECT_EQ(json.out, printable_lines(json.out));
}

TEST_F(Terminal, AnEditThatWouldTakeTheConfigPastItsLimitChangesNothing) {
  const Outcome alone = ccguard({"config", "notify", std::string(70'000, 'x')});
  EXPECT_EQ(alone.exit_code, 2);
  EXPECT_THAT(alone.err, HasSubstr("over 64 KiB"));
  EXPECT_TRUE(machine.files.empty());

  ccguard({"config", "notify", "x"});
  const auto room = max_config_bytes - machine.get(paths.config())->size();
  ASSERT_EQ(ccguard({"config", "notify", std::string(room + 1, 'x')}).exit_code, 0);
  const auto full = machine.get(paths.config());
  const Outcome on_top = ccguard({"config", "5h", "70"});
  EXPECT_EQ(on_top.exit_code, 1);
  EXPECT_THAT(on_top.err, HasSubstr("over 64 KiB; it is left as it was"));
  EXPECT_EQ(machine.get(paths.config()), full);
  EXPECT_EQ(ccguard({"config"}).err, "");
}

}  // namespace
}  // namespace ccguard::testing
