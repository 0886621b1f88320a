#pragma once

#include <vector>

#include "sim/audit/evidence.hpp"

namespace ccsim {

/// What the user has done to let work go on. A way out counts from when its command began, until
/// `slack` after the end of the command that closed it.
class WaysOut {
 public:
  WaysOut(const GuardPlan& plan, Duration slack);

  /// `skew` is that of the machine's clock.
  void on_incident(const Incident& incident, Instant began, Instant ended, Duration skew);
  void on_reading(Window window, const Reading& reading, Instant at, Duration skew);

  /// As the user's commands have left them.
  [[nodiscard]] const GuardPlan& settings() const { return settings_; }
  [[nodiscard]] bool is_off(Instant at) const;
  /// Whether any snooze is running, whatever it is for.
  [[nodiscard]] bool is_snoozed(Window window, Instant at) const;

  /// How far the snoozes that reach a session have moved a bar.
  struct Leave {
    Percent up_to;                ///< In the window's usage.
    std::optional<Percent> more;  ///< For the session's budget: beyond what it had spent then.
  };
  [[nodiscard]] Leave leave_for(int session, Bar bar, Window window, Instant at) const;
  /// Whether a request at this time may have been let go under a higher threshold.
  [[nodiscard]] bool is_changing_threshold(Window window, Instant at) const;

 private:
  struct Snooze {
    Incident command;
    Instant until;
    bool lifts_threshold = true;
    Percent up_to = no_threshold;
    bool is_unsaved = false;  ///< Then it lifts everything.
  };
  struct Lift {
    std::vector<Snooze> snoozes;
    std::optional<Reading> peak;  ///< The most, and the latest reset, of the open readings.
    Percent least_threshold;      ///< That has ever been in force.
    Instant threshold_settles_at;
  };
  struct Command {
    Incident incident;
    Instant ended;
  };

  void apply_snooze(Window window, Instant at, Duration skew);

  GuardPlan settings_;
  Duration slack_;
  PerWindow<Lift> lifts_;
  std::optional<Command> snooze_;  ///< The latest command.
  Instant off_until_;
  Instant disk_full_until_;
};

}  // namespace ccsim
