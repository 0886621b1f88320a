#pragma once

#include "guard/core/decision.hpp"

// What the tests of the rules start from.
namespace ccguard::testing {

inline constexpr Instant noon = from_epoch(1'800'000'000);
inline constexpr Instant one_pm = noon + 1h;

inline void store(Account& account, Window window, Percent used, Instant resets_at = one_pm) {
  account.windows[window].reading = StoredReading{{used, resets_at}, noon, noon};
}

/// With a 5-hour reading taken at noon.
inline Account account_at(Percent used, Instant resets_at = one_pm) {
  Account account;
  store(account, Window::five_hour, used, resets_at);
  return account;
}

/// The next request of a turn that a person typed.
inline Event request_of(std::string session_id = "a", std::string agent_id = "") {
  return {.point = Point::request,
          .asker = Asker::mod,
          .session_id = std::move(session_id),
          .agent_id = std::move(agent_id)};
}

inline Event scheduled_request(std::string session_id = "a") {
  Event event = request_of(std::move(session_id));
  event.runs_by_itself = true;
  event.initiator = Initiator::automation;
  return event;
}

/// In the 5-hour period of `account_at`.
inline Session having_spent(Percent points) {
  Session session;
  session.shares[Window::five_hour] = {one_pm, points};
  return session;
}

inline Settings with_budget(Percent points) {
  Settings settings;
  settings.budgets[Window::five_hour].value = points;
  return settings;
}

}  // namespace ccguard::testing
