#include <fmt/chrono.h>

#include "property_tests/binary/verdicts.hpp"

namespace ccguard::binary {
namespace {

class Block : public testing::Test {
 protected:
  void SetUp() override { login.report(usage); }

  const Usage usage{.used = 95};
  Login login;
};

TEST_F(Block, RepliesToEachEventThatPrecedesARequest) {
  for (const auto& command : gate_commands) {
    for (const auto& event : {prompt_event(), tool_event(), batch_event()}) {
      const auto outcome = login.run(command, event);
      EXPECT_TRUE(blocks(outcome)) << event;
      EXPECT_THAT(outcome.out, HasSubstr("95%"));
    }
  }
}

TEST_F(Block, WaitsForAnEventThatComesInPieces) {
  const auto event = prompt_event();
  auto launch = login.ccguard({"gate"}, event.substr(0, 20));
  launch.input_stays_open = true;
  Process gate{launch};
  ASSERT_FALSE(gate.ends_within(100ms));
  gate.send(event.substr(20));
  EXPECT_TRUE(blocks(gate.finish()));
}

TEST_F(Block, GivesTheResetInLocalTime) {
  for (const auto& [zone, offset] :
       {std::pair{"UTC", 0min}, {"Asia/Kathmandu", 5h + 45min}, {"XST8", -8h}}) {
    auto launch = login.ccguard({"gate"}, prompt_event());
    launch.environment["TZ"] = zone;
    const auto local = fmt::gmtime(usage.resets_at + std::chrono::seconds{offset}.count());
    EXPECT_THAT(process::run(launch).out,
                HasSubstr(fmt::format("{0:%a} {1} {0:%b %H:%M}", local, local.tm_mday)))
        << zone;
  }
}

TEST_F(Block, MakesCheckExitOneUntilItEnds) {
  const auto outcome = login.run({"check"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("95%"));
  login.report({.used = 5});
  EXPECT_TRUE(passes(login.run({"check"})));
}

/// The notify command writes a line for each run.
class Notify : public Block {
 protected:
  void set_command(std::string_view rest) const {
    const auto command = fmt::format(R"(echo "$CCGUARD_EVENT" >>"$HOME/events"; {})", rest);
    ASSERT_EQ(login.run({"config", "notify", command}).exit_code, 0);
  }

  [[nodiscard]] std::string events_up_to(std::string_view last) const {
    const auto events = [&] { return process::file_bytes(login.home() / "events"); };
    process::eventually([&] { return events().ends_with(last); });
    return events();
  }
};

TEST_F(Notify, RunsOnceWhenABlockBeginsAndOnceWhenItEnds) {
  set_command("echo noise; echo noise >&2");
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(blocks(login.run({"gate"}, tool_event())));
  ASSERT_EQ(events_up_to("begin\n"), "begin\n");
  for (int i = 0; i < 3; ++i) {
    login.report({.used = 5});
    EXPECT_TRUE(passes(login.run({"gate"}, tool_event())));
  }
  EXPECT_EQ(events_up_to("end\n"), "begin\nend\n");
}

TEST_F(Notify, DelaysNeitherTheGateNorTheNextWriter) {
  set_command(R"(while [ -d "$HOME" ]; do sleep 1; done)");  // It lasts as long as the test.
  EXPECT_TRUE(blocks(login.run({"gate"}, tool_event())));
  EXPECT_EQ(events_up_to("begin\n"), "begin\n");
  EXPECT_THAT(login.report({.used = 96}), HasSubstr("96%"));
}

}  // namespace
}  // namespace ccguard::binary
