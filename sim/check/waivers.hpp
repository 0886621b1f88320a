#pragma once

#include <map>
#include <set>

#include "sim/check/sightings.hpp"

namespace ccsim {

/// What the user has done to let work past the threshold: off, uninstall, snooze and bypass.
class Waivers {
 public:
  void on_incident(const Incident& incident);
  /// It `is_sure` to have taken effect if the window was bound to be over.
  void snooze(Window window, TimeBounds ends, bool is_sure);
  /// A snooze that could not be saved, and so covers every window.
  void lift(TimeBounds ends) { lift_ = ends; }
  void on_gate(const GateCall& call, bool faulted);

  [[nodiscard]] bool off() const { return off_ || uninstalled_; }
  [[nodiscard]] Certainty snoozed(Window window, Instant now) const;
  [[nodiscard]] bool is_surely_lifted(Instant now) const { return now < lift_.earliest; }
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
  PerWindow<TimeBounds> snoozes_;
  TimeBounds lift_;
  bool last_snooze_was_plain_ = false;
  std::map<int, Bypass> bypasses_;
  std::set<int> missed_starts_;  ///< Sessions in which a fault has hidden an agent's start.
  bool state_was_damaged_ = false;
};

}  // namespace ccsim
