#pragma once

#include <optional>
#include <string>

#include "guard/core/state.hpp"

namespace ccguard {

/// What one session tells the sensor.
struct Report {
  std::string session_id;
  Readings readings;
  std::optional<Duration> api_time;  ///< Grows with each response.
  std::optional<Duration> session_age;
  /// Set on a report of one response, as the mod sends it. A status line has no such time.
  std::optional<Instant> requested_at;
  std::string client_version;        ///< A status line tells it.
  std::optional<Price> price;        ///< Of that one response.
  std::optional<Price> total_price;  ///< Of the session so far, in a status line.
  std::string batch;                 ///< The one whose budget the session shares.
};

/// `/clear` starts a new session that still shows the old one's readings. They are repeats, however
/// young it is. Call this before its first report is merged. A session that repeats nothing, as
/// after `--resume`, keeps what it had.
void carry_over(Session& session, const Session& cleared, const Report& report);

/// Whether the report surely tells of a response that came after `then`.
bool is_taken_after(Instant then, const Report& report, const Session& session, Instant now);

/// Whether the report's reading of `window`, which it must have, counts for more than `stored`.
bool would_replace(const StoredReading& stored, Window window, const Report& report,
                   const Session& session, Instant now);

/// Takes a report into one account, each window on its own. True if a stored value changed.
bool merge(Account& account, Session& session, const Report& report, Instant now);

/// The mod runs in the session. Unless it has told of a response, the API time in the status line
/// so far is another session's.
void await_first_response(Session& session);

}  // namespace ccguard
