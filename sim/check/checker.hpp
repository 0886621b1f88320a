#pragma once

#include "sim/check/overshoot.hpp"
#include "sim/check/reading_oracle.hpp"
#include "sim/check/violation.hpp"
#include "sim/check/waivers.hpp"

namespace ccsim {

/// Holds a run to the invariants, and halts it at the first violation.
class Checker final : public Witness {
 public:
  /// With `only`, it lets the other invariants be broken.
  explicit Checker(World& world, std::optional<Invariant> only = std::nullopt)
      : world_{world}, only_{only}, oracle_{world.probes}, overshoot_{world} {}

  void on_sensor(const SensorCall& call, bool faulted) override;
  void on_gate(const GateStep& step) override;
  void on_request(const RequestSeen& request) override;
  void on_response(const Response& response, std::optional<Duration> lag) override;
  void on_incident(const Incident& incident) override;
  void on_lost_work(std::string_view what) override;
  void on_stall(bool during_hold) override;

  /// `finished` is whether all planned work ended.
  void on_end(bool finished);

  [[nodiscard]] const std::optional<Violation>& violation() const { return violation_; }

 private:
  void demand(bool holds, Invariant invariant, std::string_view otherwise);
  [[nodiscard]] ReadingOracle::Question question(Window window, Instant confirmed_since) const;
  [[nodiscard]] Certainty breach(Instant aged_to) const;
  [[nodiscard]] Certainty exemption(const GateStep& step) const;
  void check_remedy(const GateStep& step);
  void count_rarities(const GateStep& step, Certainty over);

  World& world_;
  std::optional<Invariant> only_;
  ReadingOracle oracle_;
  Waivers waivers_;
  OvershootBound overshoot_;
  bool readings_were_true_ = true;      ///< No drop, moved reset or clock jump has belied one.
  std::optional<Instant> last_bypass_;  ///< When a bypass last let something through.
  std::size_t holds_begun_ = 0;
  std::optional<Violation> violation_;
};

}  // namespace ccsim
