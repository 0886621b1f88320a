#pragma once

#include <map>
#include <set>
#include <vector>

#include "sim/check/sightings.hpp"

namespace ccsim {

/// What the user has done to let work past the threshold: off, uninstall, snooze and bypass.
class Waivers {
 public:
  /// What is sure of a snooze holds until `ends.earliest`. It may lift more, until `ends.latest`.
  struct Snooze {
    Window window;
    std::optional<int> session;
    TimeBounds ends;
    bool lifts_threshold = true;
    std::optional<Percent> up_to;

    [[nodiscard]] bool reaches(Window asked, int id) const {
      return window == asked && session.value_or(id) == id;
    }
    [[nodiscard]] bool is_whole() const { return lifts_threshold && !up_to; }
  };

  void on_incident(const Incident& incident);
  /// It `is_sure` to have taken effect if the window was bound to be over.
  void snooze(Snooze made, bool is_sure, Instant now);
  /// A snooze that could not be saved, and so covers every window.
  void lift(TimeBounds ends) { lift_ = ends; }
  void on_gate(const GateCall& call, bool faulted);

  [[nodiscard]] bool off() const { return off_ || uninstalled_; }
  [[nodiscard]] const std::vector<Snooze>& snoozes() const { return snoozes_; }
  [[nodiscard]] Certainty lifted(Instant now) const { return lift_.lasts(now); }
  [[nodiscard]] bool last_snooze_was_plain() const { return last_snooze_was_plain_; }
  [[nodiscard]] Certainty bypassed(const GateCall& call) const;
  [[nodiscard]] bool had_bypass(int session) const { return bypasses_.contains(session); }

 private:
  struct Bypass {
    bool may_be_lost = false;
    bool may_linger = false;  ///< A fault may have kept its end from the guard.
  };

  bool off_ = false;
  bool uninstalled_ = false;
  std::vector<Snooze> snoozes_;  ///< One for each window and scope.
  TimeBounds lift_;
  bool last_snooze_was_plain_ = false;
  std::map<int, Bypass> bypasses_;
  std::set<int> missed_starts_;  ///< Sessions in which a fault has hidden an agent's start.
  bool state_was_damaged_ = false;
};

}  // namespace ccsim
