#pragma once

#include "sim/audit/auditor.hpp"
#include "sim/check/audit_feed.hpp"
#include "sim/check/reading_oracle.hpp"
#include "sim/check/sightings.hpp"
#include "sim/check/waivers.hpp"

namespace ccsim {

/// Holds a run to the invariants, and halts it at the first violation. It judges the guard's single
/// answers itself, and leaves the outcomes to an Auditor.
class Checker final : public Witness {
 public:
  /// With `only`, it lets the other invariants be broken.
  explicit Checker(World& world, std::optional<Invariant> only = std::nullopt);

  void on_sensor(const SensorCall& call, const std::optional<Display>& shown,
                 bool faulted) override;
  void on_gate(const GateStep& step) override;
  void on_wait(int session, bool was_told_why) override;
  void on_request(const RequestSeen& request) override;
  std::string_view on_charge(const RequestSeen& request, const Readings& usage) override;
  void on_incident(const Incident& incident, bool faulted) override;
  void on_clear(int session) override;
  void on_lost_work(std::string_view what) override;
  void on_dropped_tool(std::string_view tool) override;
  void on_stall(bool during_hold) override;

  /// `finished` is whether all planned work ended.
  void on_end(bool finished);
  /// Whether `compare` could find anything.
  [[nodiscard]] bool wants_comparison() const;
  /// With the outcome of the same world with no guard.
  void compare(const Outcome& unguarded);

  [[nodiscard]] const ExcuseCounts& excuses() const { return auditor_.excuses(); }
  [[nodiscard]] const std::optional<Violation>& violation() const { return violation_; }

 private:
  /// What the guard has just done, as far as that may have begun a block.
  enum class NoticeCause : std::uint8_t { no_block, lasting_block, new_block };

  void demand(bool holds, Invariant invariant, std::string_view otherwise);
  void heed_auditor();
  [[nodiscard]] ReadingOracle::Question question(Window window, Instant confirmed_since,
                                                 Certainty background = Certainty::no) const;
  [[nodiscard]] static Certainty background(const GateCall& call);
  [[nodiscard]] Instant aged_to(const GateStep& step) const;
  [[nodiscard]] const SessionPlan& plan_of(int session) const;
  [[nodiscard]] Payer payer_of(int session) const { return plan_of(session).payer(); }
  [[nodiscard]] bool is_switched_off() const;
  [[nodiscard]] const ReadingOracle& oracle_of(Payer payer) const;
  [[nodiscard]] Certainty is_over(int session, const ReadingOracle::Question& question) const;
  [[nodiscard]] Certainty snoozed(int session, const ReadingOracle::Question& question) const;
  [[nodiscard]] bool may_have_spent(int session, Bar bar) const;
  [[nodiscard]] bool may_have_spent(int session) const;
  [[nodiscard]] Certainty breach(int session, Certainty background, Instant age_at) const;
  [[nodiscard]] Intervention intervention(const GateCall& call) const;
  [[nodiscard]] Certainty exemption(const GateCall& call, bool faulted) const;
  [[nodiscard]] Certainty outlasts_max_hold(const GateStep& step) const;
  void check_pass(const GateStep& step, Certainty over, Certainty exempt);
  void check_cause(const GateStep& step, Certainty over, Certainty exempt);
  void check_stop(const GateStep& step);
  void check_hold_or_end(const GateStep& step);
  void take_snooze(const Incident& command, bool faulted);
  // In checker_probes.cpp.
  void count_passes(const GateStep& step, Certainty over);
  void count_blocks(const GateStep& step);
  void count_room(const GateStep& step, bool passes);
  // In checker_displays.cpp.
  void check_display(const SensorCall& call, const Display& shown);
  void check_answers();
  void check_notices(NoticeCause cause);

  World& world_;
  std::optional<Invariant> only_;
  bool has_budget_;
  std::vector<ReadingOracle> oracles_;  ///< One for each payer.
  Sightings sightings_;
  Waivers waivers_;
  AuditFeed feed_;
  Auditor auditor_;
  std::ptrdiff_t notices_begun_ = 0;
  bool notice_may_be_lost_ = false;
  bool readings_were_true_ = true;  ///< No drop, moved reset or clock jump has belied one.
  std::size_t holds_begun_ = 0;
  std::optional<Violation> violation_;
};

}  // namespace ccsim
