// An agent is held whatever leads to its next request, and the hold is no stall.
#include <gmock/gmock.h>

#include "property_tests/client/rig.hpp"
#include "property_tests/client/tool_calls.hpp"

namespace ccsim::client {
namespace {

constexpr Duration stall_window = 6s;

/// An agent that goes on asking, with no tool that runs in between.
struct Rut {
  const char* name;
  Message line;
  const char* stop_hook = "true";
};

class AgentInARut : public testing::TestWithParam<Rut> {};

TEST_P(AgentInARut, IsHeldAndNotRestarted) {
  // Two requests of the main loop, and then three of the agent.
  Scenario world = world_with(5);
  world.client.timeouts.stall = stall_window;
  Rig rig{world, on_cue({{"Delegate.", {start_workflow({"Job A"})}}},
                        {{"Job A", again_and_again(GetParam().line, {long_tool("a")})}})};
  rig.user().add_hook("SubagentStop", GetParam().stop_hook);
  ASSERT_TRUE(rig.is_answered(rig.open(), "Delegate."));
  rig.end_long_tools();

  EXPECT_TRUE(rig.comes_to_hold());
  ASSERT_EQ(rig.overshoot(), 0);
  std::this_thread::sleep_for(2 * stall_window);
  EXPECT_EQ(rig.overshoot(), 0);

  rig.user().ccguard({"snooze"});
  EXPECT_TRUE(rig.hears("<status>completed</status>"));
  const auto is_first = [](const Request& request) { return request.conversation.replies == 0; };
  EXPECT_EQ(rig.ledger().paid().of_agents().where(is_first).count(), 1);
}

INSTANTIATE_TEST_SUITE_P(
    , AgentInARut,
    testing::Values(Rut{"InvalidEdit", {{invalid_call()}}},
                    Rut{"UnknownTool", call("NoSuchTool", Json::object())},
                    Rut{"SubagentStopHook", say("Is this enough?"),
                        "echo >>stops; test $(wc -l <stops) -gt 6 || { echo No. >&2; exit 2; }"}),
    by_name);

}  // namespace
}  // namespace ccsim::client
