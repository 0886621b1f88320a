// A self-paced loop lives only while each of its turns gets as far as scheduling the next.
#include <gmock/gmock.h>

#include "property_tests/client/rig.hpp"
#include "property_tests/client/tool_calls.hpp"

namespace ccsim::client {
namespace {

/// The result of a wake-up's scheduling says so.
constexpr std::string_view scheduled = "wakeup scheduled";

Lines work_and_schedule() {
  return {shell("true"), {{wakeup_call()}}};
}

void expect_to_go_on(Rig& rig) {
  const auto wakeups = [&] {
    int count = 0;
    const Ledger paid = rig.ledger().paid();
    for (const auto& input : paid.requests.back().conversation.inputs) {
      count += occurrences(input, scheduled);
    }
    return count;
  };
  ASSERT_TRUE(
      comes_true([&] { return rig.user().status().at("blocked") == true; }, short_patience));
  EXPECT_EQ(rig.overshoot(), 0);
  const int before = wakeups();
  rig.user().ccguard({"snooze"});
  EXPECT_TRUE(comes_true([&] { return wakeups() > before; }, 30s));
}

TEST(Loop, GoesOnAfterATickReachesTheThreshold) {
  Rig rig{world_with(3), on_cue({{"the kettle", {{{wakeup_call()}}}},
                                 {std::string{wakeup_prompt}, work_and_schedule()}})};
  ASSERT_TRUE(rig.is_answered(rig.open(), "/loop watch the kettle"));
  ASSERT_TRUE(rig.hears(wakeup_prompt, patience));
  expect_to_go_on(rig);
}

TEST(Loop, GoesOnAfterItsFirstTurnReachesTheThreshold) {
  Rig rig{world_with(1), on_cue({{"the kettle", work_and_schedule()}})};
  rig.open().submit("/loop watch the kettle");
  expect_to_go_on(rig);
}

}  // namespace
}  // namespace ccsim::client
