#include "guard/core/logins.hpp"

#include <algorithm>
#include <tuple>

#include "guard/core/breach.hpp"
#include "guard/core/release.hpp"
#include "guard/core/snooze.hpp"

namespace ccguard {
namespace {

/// A 5-hour period ends on a 10-minute mark, so it may have begun this much after `reset - 5h`.
constexpr Duration period_rounding = 10min;

const Account unknown;

template <class Accounts>
auto* account_with(Accounts& logins, std::optional<int> id) {
  const auto found = std::ranges::find(logins, id, &Account::id);
  return found == logins.end() ? nullptr : &*found;
}

Readings open_readings(Readings readings, Instant now) {
  for (const Window window : all_windows) {
    if (readings[window] && !is_open(window, *readings[window], now)) readings[window].reset();
  }
  return readings;
}

Readings open_readings(const Account& account, Instant now) {
  Readings readings;
  for (const Window window : all_windows) readings[window] = account.windows[window].reading;
  return open_readings(readings, now);
}

Instant last_response(const Account& account) {
  Instant last;
  for (const auto& state : account.windows.values) {
    if (state.reading) last = std::max(last, state.reading->observed_at);
  }
  return last;
}

/// How two sets of readings compare.
struct Likeness {
  int shared_periods = 0;
  PerWindow<bool> differs;   ///< Both have the window, with other resets.
  bool other_payer = false;  ///< One is a gateway's, and the other a plan's.

  Likeness(const Readings& one, const Readings& other) {
    for (const Window window : all_windows) {
      if (!one[window] || !other[window]) continue;
      differs[window] = !same_period(one[window]->resets_at, other[window]->resets_at);
      if (!differs[window]) ++shared_periods;
    }
    // Then one has a spend limit alone, and the other has none.
    const auto is_plan = [](const Readings& readings) {
      return readings[Window::five_hour] || readings[Window::seven_day];
    };
    other_payer = one != Readings{} && other != Readings{} && is_plan(one) != is_plan(other) &&
                  one[Window::spend_limit].has_value() != other[Window::spend_limit].has_value();
  }

  [[nodiscard]] bool fits() const { return !other_payer && differs == PerWindow<bool>{}; }
};

/// The search for one report's account.
class Placement {
 public:
  Placement(Logins& logins, Session& session, const Report& report, Instant now)
      : logins_{logins}, session_{session}, report_{report}, now_{now} {}

  /// Makes the account if need be. Null if the report is to change none.
  Account* place() {
    if (readings_ == Readings{}) return nullptr;
    Account* nearest = find_nearest();
    if (nearest != nullptr && likeness(*nearest).fits()) return &join(*nearest);
    if (nearest == nullptr || likeness(*nearest).other_payer) return &add({});
    if (is_newer_than(*nearest)) return &supersede(*nearest);
    // An idle session that we see for the first time may be of another login, or merely old.
    const bool first_sight = own() == nullptr && session_.last_shown == Readings{};
    // So may a new response that shares no period with any account, as after `forget`.
    const bool is_stranger = report_.requested_at && likeness(*nearest).shared_periods == 0;
    return first_sight || is_stranger ? &add({.doubt = Account::Doubt{nearest->id, now_}})
                                      : nullptr;
  }

 private:
  [[nodiscard]] Account* own() const { return account_with(logins_, session_.account_id); }

  [[nodiscard]] Likeness likeness(const Account& account) const {
    return {readings_, open_readings(account, now_)};
  }

  /// Of equals, the latest. An account that fits only because it is empty comes after one that
  /// differs, which must be put in doubt.
  [[nodiscard]] Account* find_nearest() const {
    const auto nearest = std::ranges::max_element(logins_, {}, [&](const Account& account) {
      const Likeness like = likeness(account);
      const bool is_own = account.id == session_.account_id;
      return std::tuple{!like.other_payer,   like.fits() && (like.shared_periods > 0 || is_own),
                        like.shared_periods, !account.doubt,
                        !like.fits(),        is_own};
    });
    return nearest == logins_.end() ? nullptr : &*nearest;
  }

  [[nodiscard]] bool is_newer_than(const Account& account) const {
    const auto differs = likeness(account).differs;
    return std::ranges::all_of(all_windows, [&](Window window) {
      return !differs[window] ||
             would_replace(*account.windows[window].reading, window, report_, session_, now_);
    });
  }

  /// A provider that moves both resets starts a new 5-hour period. One that was open already at the
  /// other account's last response must be another login's.
  [[nodiscard]] bool ran_beside(const Account& account) const {
    const auto differs = likeness(account).differs;
    return differs[Window::five_hour] && differs[Window::seven_day] &&
           readings_[Window::five_hour]->resets_at - 5h + period_rounding < last_response(account);
  }

  void put_in_doubt(Account& account, int rival) const {
    account.doubt = {rival, now_};
    for (auto& state : account.windows.values) state.block.reset();
  }

  /// An old response, or a repeat of one, proves nothing, and moves no session that has an account.
  Account& join(Account& account) {
    Account* left = own() == &account ? nullptr : own();
    // Any login fits an account whose periods are all over. One that a newcomer takes over gets a
    // new id, so that its former sessions are not tied to what may be another login.
    if (own() != &account && open_readings(account, now_) == Readings{}) account.id = next_id();
    const Instant then = std::max(account.doubt.value_or(Account::Doubt{}).since,
                                  left == nullptr ? Instant{} : last_response(*left));
    if (is_taken_after(then, report_, session_, now_)) {
      account.doubt.reset();
      if (left != nullptr && !likeness(*left).other_payer) put_in_doubt(*left, account.id);
    } else if (left != nullptr) {
      return account;
    } else if (account.doubt && !session_.reports_responses &&
               report_.api_time > session_.api_time.value_or(Duration::max())) {
      session_.vouched_at = now_;
    }
    session_.account_id = account.id;
    return account;
  }

  /// The new account keeps what the old one knows of the other windows, if it is likely the same.
  Account& supersede(const Account& old) {
    const Likeness like = likeness(old);
    const bool is_kin = like.shared_periods > 0 || &old == own();
    Account heir;
    for (const Window window : all_windows) {
      WindowState state = old.windows[window];
      if (state.reading && (like.differs[window] || !is_kin)) {
        move_snoozes(state, std::nullopt);
        state.reading.reset();
      }
      // Two logins may share a 5-hour reset by chance, so with another week the report alone
      // counts.
      if (like.differs[Window::seven_day] && readings_[window]) state.reading.reset();
      if (!is_kin) state.block.reset();
      heir.windows[window] = state;
    }
    for (Account& account : logins_) {
      const bool may_be_same = is_kin ? &account == &old : !ran_beside(account);
      const bool is_rival = may_be_same || &account == own();
      if (is_rival && !likeness(account).other_payer) put_in_doubt(account, next_id());
    }
    return add(std::move(heir));
  }

  [[nodiscard]] int next_id() const {
    // Sessions keep their ids through `forget`, so a fresh start must not hand those out again.
    if (logins_.empty()) return static_cast<int>(to_epoch(now_) % 1'000'000) * 1000;
    return std::ranges::max(logins_, {}, &Account::id).id + 1;
  }

  Account& add(Account account) {
    session_.account_id = account.id = next_id();
    if (logins_.size() == max_logins) logins_.pop_back();
    return logins_.emplace_back(std::move(account));
  }

  Logins& logins_;
  Session& session_;
  const Report& report_;
  Instant now_;
  Readings readings_ = open_readings(report_.readings, now_);
};

/// A doubt ends with the periods that raised it.
void drop_settled_doubts(Logins& logins, Instant now) {
  for (auto each = logins.begin(); each != logins.end();) {
    const Account* rival = each->doubt ? account_with(logins, each->doubt->rival) : nullptr;
    const bool settled =
        rival != nullptr && Likeness{open_readings(*each, now), open_readings(*rival, now)}.fits();
    each = settled ? logins.erase(each) : each + 1;
  }
}

}  // namespace

bool take_report(Logins& logins, Session& session, const Report& report, Instant now) {
  for (Account& account : logins) {
    for (const Window window : all_windows) {
      auto& reading = account.windows[window].reading;
      if (reading && !is_open(window, *reading, now)) reading.reset();
    }
  }
  Account unused;
  Account* const placed = Placement{logins, session, report, now}.place();
  Account& account = placed == nullptr ? unused : *placed;
  const Instant response_before = last_response(account);
  const bool changed = merge(account, session, report, now);
  const bool is_latest =
      placed != nullptr && !account.doubt && (changed || last_response(account) != response_before);
  if (is_latest) {
    const auto place = logins.begin() + (placed - logins.data());
    std::rotate(logins.begin(), place, place + 1);
  }
  drop_settled_doubts(logins, now);
  return is_latest && changed;
}

const Account& account_for(const Logins& logins, const Session& session, const Settings& settings,
                           Instant now, Instant aged_to, const Spender& spender) {
  const Account* own = account_with(logins, session.account_id);
  if (own == nullptr) {
    // One whose account is gone could be of any that is left.
    return logins.empty() || (session.account_id && logins.size() > 1) ? unknown : logins.front();
  }
  // A session's own response counts for as long as any reading does, but no repeat prolongs that.
  const bool vouches = own->doubt && session.vouched_at >= own->doubt->since &&
                       now <= *session.vouched_at + settings.max_age.value;
  if (!own->doubt || vouches) return *own;
  const Account* rival = account_with(logins, own->doubt->rival);
  if (rival == nullptr || rival->doubt) return unknown;
  // In a release, an account that blocks nothing may still have work wait its turn.
  Spender in_a_crowd = spender;
  in_a_crowd.in_flight = max_admissions;
  const auto strictness = [&](const Account& account) {
    return std::pair{find_breach(account, settings, now, aged_to, spender).has_value(),
                     find_breach(account, settings, now, aged_to, in_a_crowd).has_value()};
  };
  return strictness(*rival) > strictness(*own) ? *own : *rival;
}

Account* find_account(Logins& logins, std::optional<int> id) {
  return account_with(logins, id);
}

}  // namespace ccguard
