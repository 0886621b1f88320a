#include "guard/core/merge.hpp"

#include <algorithm>

#include "guard/core/release.hpp"
#include "guard/core/snooze.hpp"
#include "guard/core/spending.hpp"

namespace ccguard {
namespace {

/// The provider's figure falls by this much now and then with no real change.
constexpr Percent noise = 1_pct;

/// Confirmations closer together than this are not worth a write.
constexpr Duration confirmation_step = 1s;

/// How a reported reading stands to the stored one in time.
enum class Standing : std::uint8_t {
  fresh,   ///< Newer: it replaces the stored one.
  unsure,  ///< Perhaps older: it may only raise the stored one.
  repeat,  ///< Seen before: it may only confirm the stored one.
};

Standing standing_if_taken_after(Instant earliest, Instant observed_at, Instant now) {
  const bool clock_went_back = now < observed_at;
  return clock_went_back || earliest >= observed_at ? Standing::fresh : Standing::unsure;
}

Standing standing_of(const Report& report, Window window, const Session& session,
                     Instant observed_at, Instant now) {
  if (report.requested_at) return standing_if_taken_after(*report.requested_at, observed_at, now);

  const auto& last = session.last_shown[window];
  const bool responded = session.api_time && report.api_time > session.api_time;
  if (responded || (last && last != report.readings[window])) {
    // Where the mod runs it has told of that response already, and perhaps of later ones.
    return session.reports_responses ? Standing::unsure : Standing::fresh;
  }
  if (last) return Standing::repeat;
  if (!report.session_age) return Standing::unsure;
  return standing_if_taken_after(now - *report.session_age, observed_at, now);
}

bool agrees(const Reading& reading, const Reading& stored) {
  return same_period(reading.resets_at, stored.resets_at) && reading.used <= stored.used &&
         reading.used >= stored.used - noise;
}

bool raises(const Reading& reading, const Reading& stored) {
  return same_period(reading.resets_at, stored.resets_at) ? reading.used > stored.used
                                                          : reading.resets_at > stored.resets_at;
}

bool overrides(const Reading& reading, Standing standing, const Reading& stored) {
  return standing == Standing::fresh || (standing == Standing::unsure && raises(reading, stored));
}

void confirm(StoredReading& stored, Standing standing, Instant now) {
  if (standing == Standing::fresh) {
    stored.observed_at = stored.confirmed_at = now;
  } else if (std::chrono::abs(now - stored.confirmed_at) >= confirmation_step) {
    stored.confirmed_at = now;
    stored.observed_at = std::min(stored.observed_at, now);
  }
}

bool merge_window(WindowState& state, const Reading& reading, Standing standing, Instant now) {
  auto& stored = state.reading;
  if (stored && agrees(reading, *stored)) {
    confirm(*stored, standing, now);
    return false;
  }
  if (standing == Standing::repeat) return false;
  if (stored) {
    if (!overrides(reading, standing, *stored)) return false;
    move_snoozes(state, reading.resets_at);
  }
  stored = StoredReading{reading, now, now};
  return true;
}

/// The mod has given a response's tokens, or will: a batch's runner may tell of it sooner.
bool has_pricing_mod(const Session& session) {
  return session.tells_prices || session.awaits_first_response;
}

/// Of the responses that the report is the first to tell of. Each is counted once, though the mod,
/// a status line and a batch's runner may all tell of it.
Price new_price(const Report& report, const Session& session, Standing standing, const Tally& tally,
                bool is_news) {
  if (report.requested_at) {
    if (report.price) return *report.price;
    // A tool's request has no tokens, and shows only as a rise that no other response has paid for.
    const bool is_unpaid = is_news && tally.unshared == 0 && tally.round.responses > 0;
    return !has_pricing_mod(session) || is_unpaid ? guessed_price(tally) : 0;
  }
  if (session.reports_responses || report.api_time == 0s) return 0;
  if (standing != Standing::fresh) return 0;
  const Price added = report.total_price.value_or(0) - session.total_price.value_or(0);
  return added > 0 ? added : guessed_price(tally);
}

bool merge_and_charge(WindowState& state, Window window, Session& session, const Report& report,
                      Instant now) {
  const Reading& reading = *report.readings[window];
  const auto before = state.reading;
  const Standing standing =
      standing_of(report, window, session, before.value_or(StoredReading{}).observed_at, now);
  const bool changed = merge_window(state, reading, standing, now);
  if (!state.reading || !same_period(state.reading->resets_at, reading.resets_at)) return changed;
  const Price price = new_price(report, session, standing, state.tally, changed);
  note_spending(
      state, before, session.shares[window],
      {.price = price,
       .is_one_response = report.requested_at && (report.price || has_pricing_mod(session)),
       .is_guess = price > 0 && !report.requested_at && report.total_price <= session.total_price,
       .asked_at = std::min(report.requested_at.value_or(now), now),
       .batch = window == Window::seven_day ? report.batch : std::string_view{}});
  return changed;
}

}  // namespace

void carry_over(Session& session, const Session& cleared, const Report& report) {
  if (report.api_time != 0s) return;
  for (const Window window : all_windows) {
    const auto& shown = report.readings[window];
    if (!shown || shown != cleared.last_shown[window]) continue;
    session.last_shown[window] = shown;
    session.account_id = cleared.account_id;
  }
}

void await_first_response(Session& session) {
  if (session.reports_responses || session.had_limits) return;
  session.had_response = false;
  session.awaits_first_response = true;
}

bool is_taken_after(Instant then, const Report& report, const Session& session, Instant now) {
  // A slow response was asked for as long ago as it has added to the API time.
  const bool is_dated = report.api_time && session.api_time && now >= then;
  if (is_dated && now - (*report.api_time - *session.api_time) < then) return false;
  return std::ranges::any_of(all_windows, [&](Window window) {
    return report.readings[window] &&
           standing_of(report, window, session, then, now) == Standing::fresh;
  });
}

bool would_replace(const StoredReading& stored, Window window, const Report& report,
                   const Session& session, Instant now) {
  const Standing standing = standing_of(report, window, session, stored.observed_at, now);
  return overrides(*report.readings[window], standing, stored);
}

bool merge(Account& account, Session& session, const Report& report, Instant now) {
  bool changed = false;
  for (const Window window : all_windows) {
    auto& state = account.windows[window];
    if (state.reading && !is_open(window, *state.reading, now)) state.reading.reset();

    const auto& reading = report.readings[window];
    if (!reading) continue;
    session.had_limits = true;
    if (!is_open(window, *reading, now)) continue;
    changed |= merge_and_charge(state, window, session, report, now);
    if (!report.requested_at) session.last_shown[window] = reading;
  }
  if (report.requested_at) session.reports_responses = session.had_response = true;
  if (report.requested_at && report.price) {
    session.tells_prices = true;
    note_response(account, report.session_id, *report.requested_at);
  }
  if (report.total_price && !session.reports_responses) session.total_price = report.total_price;
  // A fork begins with its parent's API time, so beside the mod only a rise shows a response.
  const auto inherited = session.api_time ? session.api_time : report.api_time;
  session.had_response |= report.api_time > (session.awaits_first_response ? inherited : 0s);
  session.awaits_first_response &= !session.had_response;
  if (!report.client_version.empty()) session.client_version = report.client_version;
  if (report.api_time) session.api_time = report.api_time;
  return changed;
}

}  // namespace ccguard
