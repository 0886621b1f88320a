#pragma once

#include <map>

#include "sim/check/batch.hpp"
#include "sim/check/batch_repository.hpp"
#include "sim/check/batch_steps.hpp"

namespace ccsim::batch {

/// The attempt at a desk, as the world knows it.
struct Effort {
  std::string item;
  std::optional<Edit> edit;
  Truth truth = Truth::mishap;  ///< Of its last step or move.
  bool is_complete = false;     ///< Its work has ended well.
  bool is_thawed = false;
  bool is_trial = false;
  Instant began;
  Tree base;
  std::vector<int> ahead;               ///< The edits in `base` that had not landed.
  std::vector<std::uint64_t> verified;  ///< The trees that have passed --verify.

  [[nodiscard]] Tree files() const { return edit ? base.with(*edit) : base; }
  [[nodiscard]] bool has_passed(const Tree& tree) const {
    return std::ranges::find(verified, tree.identity) != verified.end();
  }
};

/// Holds a runner to docs/cctask.md. It goes by what truly happened, never by the runner's
/// verdicts.
class Oracle {
 public:
  Oracle(const cctask::Policy& policy, BatchRun& run, Trace& trace)
      : policy_{policy}, run_{run}, trace_{trace} {}

  void demand(bool holds, Invariant invariant, std::string_view otherwise);

  // What the branch's manifest says.
  [[nodiscard]] cctask::Standing standing_of(const std::string& item) const;
  [[nodiscard]] std::size_t count(cctask::Standing standing) const;
  void queued(const std::string& item);
  void committed(const cctask::Manifest& manifest);

  void run_begins(const cctask::Breaker& saved);
  void run_ends(cctask::RunEnd end, bool finalizing_is_due);
  /// The runner has had its chance to save the breaker.
  void settle() { breaker_is_in_doubt_ = breaker_is_lost_; }
  void breaker_saved(const cctask::Breaker& breaker, bool succeeds);

  void work_begins(Effort& effort, bool has_finished_work, bool guard_blocks);
  void work_ends(const Effort& effort, std::optional<Instant> limit_resets_at);
  void set_aside(const Effort& effort, bool as_finished);
  void blocked(const Effort& effort);
  /// `landed` is the branch's files with the effort's edits, if the commit has those.
  void recorded(const cctask::Subject& subject, const Effort* effort, std::optional<Tree> landed);
  /// By the user, who cannot be made to wait.
  void shared_file_changed() { ++users_changes_; }

  void finalize_begins();
  void asked_to_stop() { this_run_.may_stop = true; }
  void interrupted() { this_run_.is_interrupted = true; }
  /// There is something to wait for.
  void hindered() { this_run_.is_hindered = true; }
  void idle_for(Duration length);
  void notified(std::string_view subject);

 private:
  struct Tries {
    int failures = 0;
    bool may_fail = false;
    int conflicts = 0;
    int users_changes = 0;  ///< When its last attempt began.
  };

  struct OneRun {
    std::map<std::string, Tries> tries;
    std::optional<std::string> trial;
    Instant limited_until;
    int records = 0;
    std::size_t waiting = 0;
    bool may_stop = false;
    bool is_interrupted = false;
    bool is_hindered = false;
    bool knows_of_opening = false;
    bool has_last_notice = false;
    Instant progress_began_at;
    std::optional<Instant> wait_told_at;
  };

  [[nodiscard]] Instant now() const;
  [[nodiscard]] bool is_open() const { return streak_ >= policy_.threshold; }
  void count_result(const Effort& effort, bool is_failure);
  void count_failed_attempt(const Effort& effort);
  void move_item(const std::string& item, cctask::Standing standing);

  const cctask::Policy& policy_;
  BatchRun& run_;
  Trace& trace_;
  std::map<std::string, cctask::Standing> standings_;
  std::array<std::size_t, 3> counts_{};
  std::set<int> landed_edits_;
  int users_changes_ = 0;
  int streak_ = 0;  ///< Of failures in a row.
  Instant last_failure_at_;
  bool breaker_is_in_doubt_ = false;
  bool breaker_is_lost_ = false;
  OneRun this_run_;
};

}  // namespace ccsim::batch
