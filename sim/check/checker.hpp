#pragma once

#include "sim/check/overshoot.hpp"
#include "sim/check/reading_oracle.hpp"
#include "sim/check/sightings.hpp"
#include "sim/audit/violation.hpp"
#include "sim/check/waivers.hpp"

namespace ccsim {

/// Holds a run to the invariants, and halts it at the first violation.
class Checker final : public Witness {
 public:
  /// With `only`, it lets the other invariants be broken.
  explicit Checker(World& world, std::optional<Invariant> only = std::nullopt);

  void on_sensor(const SensorCall& call, bool faulted) override;
  void on_gate(const GateStep& step) override;
  void on_request(const RequestSeen& request) override;
  void on_response(const Response& response, std::optional<Duration> lag) override;
  void on_incident(const Incident& incident) override;
  void on_lost_work(std::string_view what) override;
  void on_dropped_tool() override;
  void on_stall(bool during_hold) override;

  /// `finished` is whether all planned work ended.
  void on_end(bool finished);

  [[nodiscard]] const std::optional<Violation>& violation() const { return violation_; }

 private:
  void demand(bool holds, Invariant invariant, std::string_view otherwise);
  [[nodiscard]] ReadingOracle::Question question(Window window, Instant confirmed_since) const;
  [[nodiscard]] Instant aged_to(const GateStep& step) const;
  [[nodiscard]] Payer payer_of(int session) const;
  [[nodiscard]] const ReadingOracle& oracle_of(Payer payer) const;
  [[nodiscard]] Certainty is_over(int session, const ReadingOracle::Question& question) const;
  [[nodiscard]] Certainty snoozed(Window window) const;
  [[nodiscard]] Certainty breach(int session, Instant age_at) const;
  [[nodiscard]] Certainty exemption(const GateCall& call, bool faulted) const;
  void check_pass(const GateStep& step, Certainty over, Certainty exempt);
  void check_cause(const GateStep& step, Certainty over, Certainty exempt);
  void check_stop(const GateStep& step);
  void check_hold_or_end(const GateStep& step);
  void count_passes(const GateStep& step, Certainty over);
  void count_blocks(const GateStep& step);

  World& world_;
  std::optional<Invariant> only_;
  std::vector<ReadingOracle> oracles_;  ///< One for each payer.
  Sightings sightings_;
  Waivers waivers_;
  OvershootBound overshoot_;
  bool readings_were_true_ = true;  ///< No drop, moved reset or clock jump has belied one.
  std::size_t holds_begun_ = 0;
  std::optional<Violation> violation_;
};

}  // namespace ccsim
