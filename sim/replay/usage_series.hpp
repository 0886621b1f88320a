#pragma once

#include <cstddef>
#include <vector>

#include "guard/core/window.hpp"

namespace ccsim {

/// One window's usage over time, in bounded memory. When it is full, time is cut into slots, and
/// each period keeps its highest and its last reading of each slot. Only when that is not enough
/// do the periods of one slot count as one.
class UsageSeries {
 public:
  static constexpr std::size_t most_samples = 4000;

  struct Sample {
    ccguard::Instant at;
    ccguard::Reading reading;
  };

  /// A repeat is left out. A time that goes backward counts as the latest so far.
  void add(ccguard::Instant at, const ccguard::Reading& reading);

  /// In order of time.
  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }

 private:
  [[nodiscard]] bool thinned_together(const Sample& one, const Sample& other) const;
  void thin();

  std::vector<Sample> samples_;
  ccguard::Duration slot_ = std::chrono::seconds{1};
};

}  // namespace ccsim
