#pragma once

#include <algorithm>

#include "guard/task/core/workshop.hpp"

namespace cctask {

/// The items in hand, one at each desk, and which of them must give way to another.
class Jobs {
 public:
  enum class Phase : std::uint8_t {
    resting,   ///< Before an attempt.
    running,   ///< A step, outside the line.
    finished,  ///< It may join the line when no other item claims its files.
    in_line,
    recording,  ///< It needs only its entry in the manifest.
  };

  struct Job {
    std::string item;
    std::uint64_t arrival = 0;
    Phase phase = Phase::resting;
    Step step = Step::setup;
    Instant since;

    int failed_attempts = 0;
    Instant not_before;
    std::string feedback;
    bool is_checked = false;
    bool is_trial = false;
    /// The files on which it has conflicted. While it is done again no other change to them lands,
    /// so no item is paid for again and again.
    PathSet claim;

    // Of the present attempt.
    AttemptRecord record;
    Ending last;
    bool is_thawed = false;
    bool work_is_done = false;
    std::optional<PathSet> conflicts;
    std::string status;  ///< To be recorded. If it is empty, the item has failed.
  };

  explicit Jobs(int desks) : jobs_(static_cast<std::size_t>(desks)) {}

  [[nodiscard]] std::size_t size() const { return jobs_.size(); }
  std::optional<Job>& operator[](DeskId desk) { return jobs_[desk]; }
  [[nodiscard]] auto begin() const { return jobs_.begin(); }
  [[nodiscard]] auto end() const { return jobs_.end(); }

  [[nodiscard]] bool any(const auto& fits) const {
    return std::ranges::any_of(jobs_, [&](const auto& job) { return job && fits(*job); });
  }

  void seat(DeskId desk, std::string item, Instant now);
  /// Those that came first are first. So an item that has failed a trial is not the next trial too.
  [[nodiscard]] std::vector<DeskId> resting() const;

  /// Whether to do it again now would only bring another conflict.
  [[nodiscard]] bool is_contested(const Job& job) const;
  /// Whether it has changed files that another claims.
  [[nodiscard]] bool is_claimed(const Job& job) const;

 private:
  std::vector<std::optional<Job>> jobs_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace cctask
