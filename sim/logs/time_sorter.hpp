#pragma once

#include <deque>

#include "sim/logs/draft.hpp"

namespace ccsim {

/// Sorts records that have overtaken each other by a little, and tells of any greater disorder.
class TimeSorter : Stage {
 public:
  using Stage::Stage;

  void take(Draft&& draft);
  void finish();

 private:
  void release_first();

  std::deque<Draft> held_;  // By time.
  ccguard::Instant released_;
};

}  // namespace ccsim
