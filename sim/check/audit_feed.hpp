#pragma once

#include <map>

#include "sim/audit/evidence.hpp"
#include "sim/world/world.hpp"

namespace ccsim {

/// Turns what happens in a simulated world into a bystander's evidence. A response arrives when the
/// client hands its limits to the guard, be it through the mod or through a status line.
class AuditFeed {
 public:
  explicit AuditFeed(const World& world) : world_{world} {}

  [[nodiscard]] PaidRequest paid_request(const RequestSeen& request, const Readings& usage,
                                         Certainty bypassed) const;
  void note_pass(const GateCall& call);
  /// `reports_are_placed` is false if a response may be taken for another payer's.
  [[nodiscard]] Intervention intervention(const GateCall& call, bool reports_are_placed) const;
  /// Nothing if the call tells of no response, or only of what its session has shown before.
  std::optional<Arrival> arrival(const SensorCall& call, bool faulted);
  /// The guard may have lost what each session has shown.
  void damage();

 private:
  /// What a session's status line last showed.
  struct Shown {
    Readings readings;
    Duration api_time{};
    int responses = 0;
    PerWindow<bool> is_in_doubt;           ///< A fault may have kept the guard from knowing it.
    std::optional<Instant> last_asked_at;  ///< Of the last response that the mod has reported.
  };

  Shown& shown_by(const SensorCall& call, bool faulted);

  /// A request that the gate has let go.
  struct Attempt {
    int session = 0;
    int agent = 0;
    Instant at;  ///< By the machine's clock.
    bool is_reported = false;
  };

  void note_report(const SensorCall& call, bool faulted);

  const World& world_;
  std::vector<Attempt> attempts_;  ///< Only where there is a release.
  std::map<int, Shown> shown_;
};

}  // namespace ccsim
