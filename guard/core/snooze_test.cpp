#include "guard/core/snooze.hpp"

#include <gtest/gtest.h>

#include "guard/core/blocks.hpp"
#include "guard/core/testing.hpp"

namespace ccguard::testing {
namespace {

struct Snoozing : ::testing::Test {
  Logins logins{account_at(95_pct)};
  Settings settings;

  std::optional<Snooze> give(const SnoozeRequest& request = {}, Instant now = noon) {
    return snooze(logins, settings, request, now)[Window::five_hour];
  }
  void use(Percent used) { store(logins[0], Window::five_hour, used); }
  [[nodiscard]] const WindowState& state() const { return logins[0].windows[Window::five_hour]; }

  [[nodiscard]] bool passes(const Event& event = request_of(), const Session& session = {}) const {
    return decide(logins[0], session, settings, event, noon).action == Action::pass;
  }
};

TEST_F(Snoozing, LiftsOnlyWhatBlocks) {
  store(logins[0], Window::seven_day, 89_pct, noon + 48h);
  EXPECT_EQ(give({}, noon + 30min), Snooze{one_pm}) << "though stale: a hold may rest on it";
  EXPECT_TRUE(logins[0].windows[Window::seven_day].snoozes.empty());
  EXPECT_FALSE(give({}, one_pm));
}

TEST_F(Snoozing, ReachesABlockAtAnotherSessionsThresholdAndCanBeChanged) {
  use(60_pct);
  logins[0].windows[Window::five_hour].block = Block{50_pct, "a"};
  EXPECT_EQ(give({5min}), Snooze{noon + 5min});
  end_lifted_blocks(logins, {}, "", {}, noon);
  EXPECT_FALSE(has_block(logins));
  give({9min});
  EXPECT_EQ(state().snoozes, std::vector{Snooze{noon + 9min}});
}

TEST_F(Snoozing, ReachesEveryLoginAndNamesTheLatestOnesEnd) {
  logins = {account_at(95_pct), account_at(96_pct, one_pm + 1h), account_at(9_pct)};
  EXPECT_EQ(give(), Snooze{one_pm});
  EXPECT_EQ(logins[1].windows[Window::five_hour].snoozes, std::vector{Snooze{one_pm + 1h}});
  EXPECT_TRUE(logins[2].windows[Window::five_hour].snoozes.empty());
}

TEST_F(Snoozing, ForOneSessionReachesNoOther) {
  give({.session_id = "a"});
  EXPECT_TRUE(passes(request_of("a")));
  EXPECT_TRUE(passes(request_of("a", "its agent")));
  EXPECT_FALSE(passes(request_of("b")));
  use(50_pct);
  EXPECT_FALSE(give({.session_id = "b"})) << "nothing is in its way";
}

TEST_F(Snoozing, ByPointsEndsWhenTheyAreSpent) {
  use(91_pct);
  give({.points = 5_pct});
  use(95_pct);
  EXPECT_TRUE(passes());
  use(96_pct);
  EXPECT_FALSE(passes());
}

TEST_F(Snoozing, OfTheHeadroomKeepsTheThresholdUnlessPointsSayOtherwise) {
  settings.headroom.value = 10_pct;
  use(88_pct);
  give();
  EXPECT_TRUE(passes(scheduled_request()));
  give();
  use(90_pct);
  EXPECT_FALSE(passes(scheduled_request()));
  use(88_pct);
  give({.points = 5_pct});
  use(92_pct);
  EXPECT_TRUE(passes(scheduled_request()));
}

TEST_F(Snoozing, OfTheHeadroomKeepsTheThresholdAfterOneByPoints) {
  settings.headroom.value = 10_pct;
  use(80_pct);
  give({.points = 1_pct});
  EXPECT_TRUE(give().value().keeps_threshold);
  EXPECT_TRUE(give().value().keeps_threshold);
}

TEST_F(Snoozing, OfABudgetByPointsCountsTheSessionsOwn) {
  settings = with_budget(10_pct);
  use(40_pct);
  give({.points = 5_pct, .session_id = "a", .shares = having_spent(11_pct).shares});
  use(80_pct);
  EXPECT_TRUE(passes(request_of("a"), having_spent(15_pct)));
  EXPECT_FALSE(passes(request_of("a"), having_spent(16_pct)));
  give({.session_id = "a"});
  EXPECT_TRUE(passes(request_of("a"), having_spent(70_pct)));
}

TEST_F(Snoozing, LiftsNoBatchsBudget) {
  settings.batch = {"night", 5_pct};
  store(logins[0], Window::seven_day, 95_pct);
  logins[0].windows[Window::seven_day].tally.batches = {{"night", {one_pm, 5_pct}}};
  give();
  EXPECT_FALSE(passes());
}

TEST_F(Snoozing, EndsWithResumeInItsScope) {
  give({5min});
  give({.session_id = "a"});
  give({1min, {}, "b"});
  EXPECT_EQ(longest_snooze(state(), "a", noon)->until, one_pm);
  EXPECT_EQ(longest_snooze(state(), "b", noon)->until, noon + 5min);
  EXPECT_TRUE(resume(logins, "a", noon));
  EXPECT_FALSE(resume(logins, "a", noon));
  EXPECT_FALSE(resume(logins, "b", noon + 1min));
  EXPECT_TRUE(resume(logins, "", noon));
  EXPECT_EQ(logins[0], account_at(95_pct));
}

TEST_F(Snoozing, KeepsOnlySoManyAndNoneThatIsOver) {
  for (std::size_t each = 0; each <= max_snoozes; ++each) give({1min, {}, std::to_string(each)});
  EXPECT_EQ(state().snoozes.size(), max_snoozes);
  EXPECT_EQ(state().snoozes.front().session_id, "1");
  give({}, noon + 1min);
  EXPECT_EQ(state().snoozes.size(), 1);
}

}  // namespace
}  // namespace ccguard::testing
