#include "guard/core/wind_down.hpp"

#include <gtest/gtest.h>

#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

struct WindDown : ::testing::Test {
  Account account = account_at(85_pct);
  Session session;
  Settings settings{.wind_down = {5_pct}};
  Instant now = noon;

  bool is_told(const Event& event = request_of()) {
    const Decision decision = decide(account, session, settings, event, now);
    EXPECT_EQ(decision.needs_record(), decision.wind_down.has_value());
    note_pass(&account, session, event, decision, now);
    return decision.wind_down.has_value();
  }
};

TEST_F(WindDown, TellsEachLoopOnceInAPeriod) {
  for (const char* agent : {"", "x", "y"}) {
    EXPECT_TRUE(is_told(request_of("a", agent)));
    EXPECT_FALSE(is_told(request_of("a", agent)));
  }
  now = one_pm;
  account.windows[Window::five_hour].reading = {{85_pct, one_pm + 5h}, now, now};
  EXPECT_TRUE(is_told());
  EXPECT_EQ(session.wound_down.size(), 1);
}

TEST_F(WindDown, TellsOnceOfTwoWindowsAndAgainOfALaterStop) {
  store(account, Window::seven_day, 85_pct, noon + 48h);
  EXPECT_TRUE(is_told());
  EXPECT_FALSE(is_told());
  store(account, Window::seven_day, 20_pct, noon + 48h);
  EXPECT_TRUE(is_told());
}

TEST_F(WindDown, CountsFromWhateverWouldStopThatWork) {
  account = account_at(75_pct);
  settings.headroom.value = 10_pct;
  EXPECT_FALSE(is_told());
  EXPECT_TRUE(is_told(scheduled_request()));
  settings.budgets[Window::five_hour].value = 10_pct;
  session = having_spent(5_pct);
  EXPECT_TRUE(is_told());
}

TEST_F(WindDown, SaysNothingToWorkThatNoStopAwaits) {
  session.bypass.turn = "";
  EXPECT_FALSE(is_told());
  session = {};
  now += 16min;
  EXPECT_FALSE(is_told()) << "the reading is stale";
  now = noon;
  account.windows[Window::five_hour].snoozes = {{one_pm}};
  EXPECT_FALSE(is_told());
}

TEST_F(WindDown, SpeaksOnlyWhereTheNoteReachesARequest) {
  using enum Point;
  for (const Point point : {typed_prompt, client_prompt, before_tool, after_batch}) {
    session = {};
    EXPECT_FALSE(is_told({.point = point, .asker = Asker::hook_beside_mod}));
    EXPECT_TRUE(is_told({.point = point}));
  }
  session = {};
  EXPECT_FALSE(is_told({.point = script}));
}

TEST_F(WindDown, RemembersOnlySoManyAgents) {
  for (std::size_t each = 0; each <= max_wound_down; ++each) {
    is_told(request_of("a", std::to_string(each)));
  }
  EXPECT_EQ(session.wound_down.size(), max_wound_down);
}

}  // namespace
}  // namespace ccguard::testing
