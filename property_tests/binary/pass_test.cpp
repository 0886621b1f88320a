// A pass is exit 0 and not one byte, whatever the gate is given.
#include <rapidcheck.h>
#include <sys/stat.h>
#include <unistd.h>

#include "property_tests/binary/verdicts.hpp"

namespace ccguard::binary {
namespace {

/// `text` whole, gone, or with a stretch of it overwritten. No digit is added, so no figure grows.
std::string draw_damaged(const std::string& text) {
  const auto noise = *rc::gen::container<std::string>(
      rc::gen::suchThat<char>([](char byte) { return byte < '0' || byte > '9'; }));
  const auto position = rc::gen::resize(rc::kNominalSize, rc::gen::inRange({}, text.size()));
  const auto start = *position;
  const auto length = *position;
  return *rc::gen::element(text, noise, std::string{text}.replace(start, length, noise));
}

Arguments draw_gate_command() {
  const auto word = rc::gen::oneOf(
      rc::gen::element<std::string>("--tool", "--tool=1", "--json", "--version", "--", "-", "gate"),
      rc::gen::suchThat<std::string>([](const std::string& text) { return text != "-h"; }));
  auto command = *rc::gen::scale(0.1, rc::gen::container<Arguments>(word));
  command.insert(command.begin(), "gate");
  return command;
}

std::string draw_event() {
  return *rc::gen::element(prompt_event(), tool_event(), batch_event());
}

void assert_passes(const Outcome& outcome) {
  if (const auto result = passes(outcome); !result) RC_FAIL(result.message());
}

TEST(Pass, IsSilentUnderTheThresholdWhateverTheInputStateConfigAndArguments) {
  Login login;
  login.report({.used = 0});
  login.run({"config", "five_hour", "80"});
  const auto state = process::file_bytes(login.folder() / "state.jsonl");
  const auto config = process::file_bytes(login.folder() / "config.json");
  ASSERT_FALSE(state.empty() || config.empty());

  EXPECT_TRUE(rc::check([&] {
    process::put_file(login.folder() / "state.jsonl", draw_damaged(state));
    process::put_file(login.folder() / "config.json", draw_damaged(config));
    process::put_file(login.home() / ".claude/ccguard.json", draw_damaged(config));
    const auto command = draw_gate_command();
    assert_passes(login.run(command, draw_damaged(draw_event())));
  }));
}

/// Each test takes away one thing that a block needs.
class OverTheThreshold : public testing::Test {
 protected:
  void SetUp() override {
    login.report({.used = 95});
    ASSERT_TRUE(blocks(login.run({"gate"}, tool_event())));
  }

  void expect_pass(const std::function<void(process::Launch&)>& adjust = [](auto&) {}) const {
    for (const auto& command : gate_commands) {
      auto launch = login.ccguard(command, tool_event());
      adjust(launch);
      EXPECT_TRUE(passes(process::run(launch))) << command.back();
    }
  }

  Login login;
};

TEST_F(OverTheThreshold, PassesWhatIsNotAWholeEvent) {
  EXPECT_TRUE(rc::check([&] {
    auto torn = draw_event();
    torn.resize(*rc::gen::inRange({}, torn.size()));
    const auto input = *rc::gen::oneOf(rc::gen::just(torn), rc::gen::arbitrary<std::string>());
    assert_passes(login.run(draw_gate_command(), input));
  }));
}

TEST_F(OverTheThreshold, PassesWithoutHome) {
  expect_pass([](auto& launch) { launch.environment.clear(); });
  expect_pass([](auto& launch) { launch.environment["HOME"] = ""; });
}

TEST_F(OverTheThreshold, PassesWhenStdinCannotBeRead) {
  expect_pass([](auto& launch) { launch.closed_streams = {STDIN_FILENO}; });
  expect_pass([&](auto& launch) { launch.input_file = login.home(); });
}

TEST_F(OverTheThreshold, ExitsZeroAndHarmsNoFileWhenItsOutputIsClosed) {
  expect_pass([](auto& launch) { launch.closed_streams = {STDOUT_FILENO, STDERR_FILENO}; });
  // A file that it opens gets the number of stdout.
  for (const auto& file : std::filesystem::directory_iterator{login.folder()}) {
    EXPECT_THAT(process::file_bytes(file), testing::Not(HasSubstr("stopReason"))) << file;
  }
}

TEST_F(OverTheThreshold, PassesWithAFolderOrAnEndlessFileInPlaceOfConfigOrState) {
  for (const char* name : {"config.json", "state.jsonl"}) {
    SCOPED_TRACE(name);
    const auto path = login.folder() / name;
    remove(path);
    create_directory(path);
    expect_pass();
    remove(path);
    create_symlink("/dev/zero", path);
    expect_pass();
    remove(path);
  }
}

TEST(Pass, DoesNotWaitOnAFifoInPlaceOfConfigOrState) {
  for (const char* name : {"config.json", "state.jsonl"}) {
    Login login;
    login.report({.used = 10});
    remove(login.folder() / name);
    ASSERT_EQ(mkfifo((login.folder() / name).c_str(), 0600), 0);
    for (const auto& command : gate_commands) {
      EXPECT_TRUE(passes(login.run(command, tool_event()))) << name;
    }
  }
}

TEST(Pass, CreatesNoFileOnAFreshMachine) {
  const Login login;
  for (const auto& command : gate_commands) EXPECT_TRUE(passes(login.run(command, tool_event())));
  EXPECT_TRUE(is_empty(login.home()));
}

}  // namespace
}  // namespace ccguard::binary
