#pragma once

#include <map>
#include <set>

#include "sim/world/world.hpp"

namespace ccsim {

/// What the user has done to let work past the threshold: off, uninstall, snooze and bypass.
class Waivers {
 public:
  /// `surely_over` says which windows a snooze is bound to lift.
  void on_incident(const Incident& incident, Instant now, const PerWindow<bool>& surely_over);
  void on_gate(const GateCall& call, bool faulted);

  [[nodiscard]] bool off() const { return off_ || uninstalled_; }
  [[nodiscard]] Certainty snoozed(Window window, Instant now) const;
  [[nodiscard]] Certainty bypassed(const GateCall& call) const;
  [[nodiscard]] bool had_bypass(int session) const { return bypasses_.contains(session); }

 private:
  struct Snooze {
    Instant surely_until;
    Instant maybe_until;
  };
  struct Bypass {
    bool may_be_lost = false;
    bool may_linger = false;  ///< A fault may have kept its end from the guard.
  };

  bool off_ = false;
  bool uninstalled_ = false;
  PerWindow<Snooze> snoozes_;
  std::map<int, Bypass> bypasses_;
  std::set<int> missed_starts_;  ///< Sessions in which a fault has hidden an agent's start.
  bool state_was_damaged_ = false;
};

}  // namespace ccsim
