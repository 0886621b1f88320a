#pragma once

#include <deque>
#include <optional>

#include "sim/logs/draft.hpp"
#include "sim/logs/time_estimator.hpp"

namespace ccsim {

/// Estimates the times that are missing. A lone time that is far off is estimated too if the
/// record's reset shows where it belongs, and else costs its record.
class TimeMender : Stage {
 public:
  using Stage::Stage;

  void take(Draft&& draft);
  void finish();

 private:
  void release_first();
  [[nodiscard]] std::optional<ccguard::Instant> given_time(std::size_t index) const;
  [[nodiscard]] bool is_belied_by_its_reset() const;
  [[nodiscard]] bool is_ahead_of_its_neighbours() const;

  std::deque<Draft> held_;  // The one to be judged, and those after it.
  std::optional<ccguard::Instant> previous_;
  TimeEstimator estimator_;
};

}  // namespace ccsim
