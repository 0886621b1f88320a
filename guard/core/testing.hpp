#pragma once

#include "guard/core/state.hpp"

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

}  // namespace ccguard::testing
