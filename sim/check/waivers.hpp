#pragma once

#include <map>
#include <set>

#include "sim/world/world.hpp"

namespace ccsim {

/// Whether something holds, where a fault may have kept it from the guard.
enum class Certainty : std::uint8_t { no, maybe, yes };

/// What the user has done to let work past the threshold: off, snooze and bypass.
class Waivers {
 public:
  /// `surely_over` says which windows a snooze is bound to lift.
  void on_incident(const Incident& incident, Instant now, const PerWindow<bool>& surely_over);
  void on_prompt(const GateCall& call, bool faulted);

  [[nodiscard]] bool off() const { return off_; }
  [[nodiscard]] Certainty snoozed(Window window, Instant now) const;
  [[nodiscard]] Certainty bypassed(const GateCall& call) const;

 private:
  struct Snooze {
    Instant surely_until;
    Instant maybe_until;
  };
  struct Bypass {
    std::optional<int> sure_turn;
    std::set<int> possible_turns;
  };

  bool off_ = false;
  PerWindow<Snooze> snoozes_;
  std::map<int, Bypass> bypasses_;
};

}  // namespace ccsim
