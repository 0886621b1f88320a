#pragma once

#include <mutex>

#include "guard/task/core/policy.hpp"
#include "guard/task/system/place.hpp"

namespace cctask {

/// What a task has spent of its `--budget`, for any thread. ccguard tallies a batch's share of one
/// weekly period. This adds those up, over resets and over runs.
class Budget {
 public:
  /// It throws if its record cannot be read.
  Budget(const Place& place, std::string_view task_id, Percent points);

  /// By which ccguard knows the batch.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Negative once it is overspent.
  Percent left();

  /// The value of `batch_variable` with which ccguard holds a worker when nothing is left.
  std::string for_worker();

  /// How much is spent, as a sentence.
  std::string summary();

 private:
  void catch_up();
  /// The batch's points, and the reset of their period.
  [[nodiscard]] std::optional<ccguard::Reading> share_now() const;

  ccguard::Host& host_;
  std::string path_;
  std::string name_;
  Percent points_;
  std::mutex mutex_;
  Percent spent_;
  ccguard::Reading last_share_;  ///< As `spent_` has counted it.
  bool has_reading_ = false;
};

}  // namespace cctask
