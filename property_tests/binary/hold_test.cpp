#include "property_tests/binary/verdicts.hpp"

namespace ccguard::binary {
namespace {

/// A client, at 95% of its window.
class Hold : public testing::Test {
 protected:
  void SetUp() override { login.report({.used = 95}); }

  [[nodiscard]] process::Launch gate_for(std::string event) const {
    auto launch = login.ccguard({"gate", "--tool"}, std::move(event));
    launch.environment["CLAUDE_PID"] = fmt::to_string(client.pid());
    return launch;
  }

  [[nodiscard]] bool gets_listed(const Process& held) const {
    return process::eventually([&] {
      return std::ranges::any_of(status_of(login)["holds"],
                                 [&](const json& hold) { return hold["pid"] == held.pid(); });
    });
  }

  Login login;
  Process client{{.argv = {"/bin/sleep", "600"}}};
};

TEST_F(Hold, KeepsWaitFromReturning) {
  Process wait{login.ccguard({"wait"})};
  ASSERT_TRUE(gets_listed(wait));
  login.run({"snooze"});
  const auto outcome = wait.finish();
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("95%"));
  EXPECT_TRUE(passes(login.run({"wait"})));
}

TEST_F(Hold, PastMaxHoldEndsAnUnattendedClientInstead) {
  auto launch = gate_for(tool_event());
  launch.environment["CLAUDE_CODE_SESSION_ATTENDED"] = "0";
  launch.environment["CC_GUARD_MAX_HOLD"] = "60";
  const Process gate{launch};
  EXPECT_EQ(client.finish().signal, SIGTERM);
}

/// The gate of a subagent's tool call.
class HeldGate : public Hold {
 protected:
  void SetUp() override {
    Hold::SetUp();
    ASSERT_TRUE(gets_listed(gate.emplace(gate_for(agent_event()))));
  }

  void expect_release() {
    EXPECT_TRUE(passes(gate->finish()));
    EXPECT_EQ(status_of(login)["holds"], json::array());
  }

  std::optional<Process> gate;
};

TEST_F(HeldGate, IsListedAndStaysUntilAFreshReadingIsUnderTheThreshold) {
  auto status = status_of(login);
  EXPECT_EQ(status["blocked"], true);
  EXPECT_EQ(status["holds"][0]["agent"], true);
  EXPECT_EQ(status["holds"][0]["until"], status["windows"]["five_hour"]["resets_at"]);
  EXPECT_THAT(login.report({.used = 96}), HasSubstr("holding 1"));
  EXPECT_FALSE(gate->ends_within(1200ms));
  login.report({.used = 5});
  expect_release();
}

class ReleasingCommand : public HeldGate, public testing::WithParamInterface<Arguments> {};

TEST_P(ReleasingCommand, EndsTheHold) {
  ASSERT_EQ(login.run(GetParam()).exit_code, 0);
  expect_release();
}

INSTANTIATE_TEST_SUITE_P(HeldGate, ReleasingCommand,
                         testing::Values(Arguments{"snooze"}, Arguments{"off"}, Arguments{"forget"},
                                         Arguments{"config", "five_hour", "96"}),
                         [](const auto& test) { return test.param.front(); });

TEST_F(HeldGate, EndsAtTheResetAndNotBefore) {
  const auto reset = seconds_from_now(3);
  login.report({.used = 95, .resets_at = reset});
  expect_release();
  EXPECT_GE(std::chrono::system_clock::now(), std::chrono::system_clock::from_time_t(reset));
}

TEST_F(HeldGate, EndsWithItsClient) {
  client.kill();
  client.finish();
  expect_release();
}

TEST_F(HeldGate, IsNotListedOnceKilled) {
  gate->kill();
  EXPECT_EQ(gate->finish().signal, SIGKILL);
  EXPECT_EQ(status_of(login)["holds"], json::array());
}

}  // namespace
}  // namespace ccguard::binary
