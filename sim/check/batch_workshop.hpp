#pragma once

#include <deque>

#include "sim/check/batch_oracle.hpp"
#include "sim/engine/random.hpp"

namespace ccsim::batch {

using ccguard::Result;
using cctask::DeskId;

/// Thrown through the runner.
struct Killed {};

/// The machine, the repository, the API and the user. Git is modelled by what `Workshop` promises:
/// a commit is made whole or not at all, and a kill empties the desks.
class SimulatedWorkshop final : public cctask::Workshop {
 public:
  SimulatedWorkshop(const BatchPlan& plan, Trace::Listener timeline);

  BatchRun run_until_finished(const BatchRunner& runner) &&;

  Instant now() override;
  std::string describe(Instant /*moment*/) override { return "then"; }
  Duration jitter(Duration most) override { return chance_.between(Duration{}, most); }
  cctask::News await(Instant latest) override;
  std::optional<cctask::Wait> guard_wait() override;
  std::optional<std::string> spent_budget() override { return std::nullopt; }
  void start(DeskId id, const cctask::Order& order) override;
  void cancel(DeskId id) override;
  Result<cctask::Move> rebase(DeskId id, std::optional<DeskId> onto) override;
  Result<cctask::Move> land(const cctask::Checkpoint& checkpoint) override;
  Result<std::optional<std::string>> set_aside(DeskId id, std::string_view reason,
                                               bool finished) override;
  std::optional<std::string> finished_work(const std::string& item) override;
  Result<> save(const cctask::Breaker& breaker) override;
  void record(const cctask::AttemptRecord& /*attempt*/) override {}
  void reply(const Result<std::string>& answer) override;
  void show(const cctask::Activity& activity) override;
  void say(const std::string& line) override;
  void notify(const std::string& subject, const std::string& body) override;

 private:
  struct Item {
    Act nature = Act::succeeds;
    bool needs_no_change = false;
    Reach reach;
    std::optional<Edit> finished;  ///< It waits to land.
    std::optional<Edit> landed;    ///< By its last commit.
  };

  struct Running {
    Script script;
    Performance performance;
    Instant ends_at;
  };

  struct Desk {
    std::optional<Running> running;
    std::optional<Effort> effort;
    bool is_set_up = false;
  };

  // In batch.cpp: one run after another.
  const std::string& new_item();
  bool run_once(const BatchRunner& runner);
  [[nodiscard]] bool finalizing_is_due() const;
  cctask::Manifest saved_manifest();
  void heal();
  void come_back();

  // In batch_time.cpp: waiting, the weather and the user.
  void pass_time_until(Instant then);
  bool api_is_down();
  void block_by_guard();
  cctask::News let_user_act();
  cctask::News ask(cctask::Request::Kind kind, const std::string& item);
  void risk_a_kill();
  /// It may be killed or fail, and takes a moment.
  Result<> take_effect();

  // In batch_desks.cpp: steps.
  Desk& idle_desk(DeskId id);
  Script script_for(Desk& desk, const cctask::Order& order);
  Script script_of_work(Effort& effort);
  Script script_of_finalize();
  cctask::StepEnded end_step(DeskId id);

  // In batch_landing.cpp: commits.
  cctask::Move move_onto(Effort& effort, const Tree& base);
  cctask::Move try_edits(Effort& effort);
  cctask::Move take_back(const std::string& name);
  void commit(const cctask::Checkpoint& checkpoint, const Effort* edits);
  void commit_as_user(Reach reach);

  BatchPlan plan_;
  Trace trace_;
  BatchRun run_;
  Oracle oracle_{plan_.policy, run_, trace_};
  Random chance_{plan_.seed, 100};
  Random weather_{plan_.seed, 101};
  Random user_{plan_.seed, 103};

  // What outlasts a run.
  std::map<std::string, Item> items_;
  std::optional<cctask::Manifest> manifest_;  ///< Brought up to date before each run.
  cctask::Finalization finalization_ = cctask::Finalization::not_begun;
  cctask::Breaker breaker_;
  Tree tip_;
  int edits_made_ = 0;
  int finalizations_ = 0;
  bool was_in_doubt_ = false;

  bool down_ = true;
  Instant weather_changes_at_;
  Instant limit_resets_at_;
  bool limit_is_told_ = true;
  Instant guard_lifts_at_;
  bool guard_tells_when_ = true;
  Instant user_acts_at_;
  Instant merge_ends_at_;
  std::array<Instant, shared_files> uncommitted_until_{};

  // Of one run.
  std::vector<Desk> desks_;
  std::map<std::string, Effort> without_edits_;  ///< Good attempts that are yet to be recorded.
  std::optional<cctask::Request> request_;       ///< Until it is answered.
  bool has_faulted_ = false;
  Instant idle_since_;
  int polls_ = 0;  ///< Since anything happened.
  int effects_left_ = 0;
};

/// As it is named in a `PathSet`.
inline std::string shared_path(std::size_t file) {
  return fmt::format("shared-{}", file);
}

}  // namespace ccsim::batch
