#pragma once

#include <cstddef>
#include <optional>

#include "guard/core/event.hpp"
#include "guard/core/settings.hpp"
#include "guard/core/state.hpp"

// Shortly before a reset, work may go past the threshold, up to a ceiling short of the wall. Held
// work would all start at once then, so the requests that are in flight count against the ceiling.
namespace ccguard {

inline constexpr std::size_t max_admissions = 64;

/// Whether `at` is in the release of the window's stored period. A spend limit is money, which
/// does not expire, so it has none.
bool is_released(Window window, const WindowState& state, const Settings& settings, Instant at);

/// The usage from which no request goes out, with `in_flight` others still to be counted.
Percent release_ceiling(const Tally& tally, int in_flight);

/// What is left of the headroom during a release: the less time there is, the less a person can
/// use. In whole points, as readings are.
Percent released_headroom(Window window, const Settings& settings, const Reading& reading,
                          Instant at);

/// Those of other loops than the event's, which has only one request at a time.
int requests_in_flight(const Account& account, const Event& event, Instant now);

void admit(Account& account, const Event& event, Instant now);

/// That session has had the response to its request of `requested_at`.
void note_response(Account& account, std::string_view session_id, Instant requested_at);

}  // namespace ccguard
