#pragma once

#include <string>
#include <vector>

#include "guard/core/state.hpp"
#include "sim/logs/recent_sessions.hpp"
#include "sim/logs/record.hpp"
#include "sim/world/scenario.hpp"

namespace ccsim {

/// Work that no gate can split. One that costs nothing marks the opening of a 5-hour period.
struct Work {
  Instant at;
  PerWindow<Percent> cost;

  [[nodiscard]] bool is_opening() const { return cost == PerWindow<Percent>{}; }
  bool operator==(const Work&) const = default;
};

/// The account stands elsewhere than the work has brought it: the login has changed, or the
/// provider has taken usage back.
struct Restart {
  Instant at;
  Readings readings;  ///< Of the windows that are affected.
};

/// Rises that come closer together than this are taken as they were logged.
inline constexpr Duration longest_step = 5min;

/// What a user asked of the account, and when.
struct Demand {
  Instant start;
  Instant end;
  AccountPlan account{.five_hour = {.exists = false},
                      .seven_day = {.exists = false}};  ///< At the start.
  std::vector<Work> work;                               ///< In order of time.
  std::vector<Restart> restarts;                        ///< The same.
  int five_hour_periods = 0;
  int doubt_percent = 0;  ///< How far off the size of all work may be, where it is estimated.
  std::vector<std::string> assumptions;  ///< Made in reading the log.

  [[nodiscard]] bool has(Window window) const {
    return (window == Window::five_hour ? account.five_hour : account.seven_day).exists;
  }

  /// The window whose points measure work.
  [[nodiscard]] Window measure() const {
    return account.five_hour.exists ? Window::five_hour : Window::seven_day;
  }
};

/// Takes records through the sensor's own merge, and turns each rise of a reading into work.
class DemandReader {
 public:
  void take(const Record& record);
  Demand finish() &&;

 private:
  [[nodiscard]] bool has_other_login(Instant now) const;
  void note_restart(Instant now);
  Percent rise_of(Window window, const Reading& reading, Instant now);
  void add_work(const PerWindow<Percent>& rise, Instant from, Instant to);

  ccguard::Account account_;
  RecentSessions<ccguard::Session> sessions_;
  Readings highest_;                      ///< In the latest period, since its last drop.
  PerWindow<std::vector<Reading>> left_;  ///< Where the open periods of other logins stood.
  int login_changes_ = 0;
  Demand demand_;
  bool began_ = false;
};

/// The part of `demand` in the week from `start`, a weekly reset, on an account that is unspent.
Demand week_of(const Demand& demand, Instant start);

}  // namespace ccsim
