#include "guard/core/session_events.hpp"

#include <gtest/gtest.h>

namespace ccguard::testing {
namespace {

Session new_session_after(const Event& event) {
  Session session;
  note_event(session, event);
  return session;
}

TEST(SessionEvents, OnlyAPromptThatTheModTellsOfAwaitsAFirstResponse) {
  EXPECT_EQ(new_session_after({.point = Point::typed_prompt, .asker = Asker::mod}),
            Session{.awaits_first_response = true});
  EXPECT_EQ(new_session_after({.point = Point::typed_prompt, .asker = Asker::hook}), Session{});
  EXPECT_EQ(new_session_after({.point = Point::request, .asker = Asker::mod}), Session{});
}

TEST(SessionEvents, AnAgentsStartShowsThatStartsAreAnnounced) {
  EXPECT_EQ(new_session_after({.point = Point::agent_start}), Session{.announces_agents = true});
}

}  // namespace
}  // namespace ccguard::testing
